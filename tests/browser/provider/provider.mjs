// oidc-provider on loopback. It prints its issuer, then reads the client's callback address.
// Any name and password sign in. /fault?path=/token&kind=slow|down|busy spoils a route, until the next call.
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
// Another site than the client's 127.0.0.1, so that cookies behave as they do in use.
const issuer = `http://localhost:${server.address().port}`;
console.log(`issuer ${issuer}`);
const input = createInterface({ input: process.stdin }).on("close", process.exit);
const [callback] = await once(input, "line");

const provider = new Provider(issuer, {
  clients: [{ client_id: "rubricate", client_secret: "a secret", redirect_uris: [callback] }],
  claims: { email: ["email", "email_verified"] },
  pkce: { required: () => true },
  // "name@host" has that address, verified. With a leading "?" it is somebody else, who only claims it.
  findAccount: (_, id) => ({
    accountId: id,
    claims: () => ({ sub: id, email: id.replace("?", ""), email_verified: !id.startsWith("?") }),
  }),
});

let fault = {};
provider.use(async (ctx, next) => {
  if (ctx.path === "/fault") {
    fault = ctx.query;
    ctx.status = 204;
  } else if (ctx.path !== fault.path) {
    await next();
    // Its pages would fetch a font from the internet.
    if (typeof ctx.body === "string") ctx.body = ctx.body.replace(/@import url\(.*?\);/g, "");
  } else if (fault.kind === "busy") {
    ctx.status = 429;
  } else {
    ctx.respond = false;
    if (fault.kind === "down") ctx.req.socket.destroy();
  }
  if (ctx.path === "/favicon.ico") ctx.status = 204;
});
server.on("request", provider.callback());
console.log("ready now");
