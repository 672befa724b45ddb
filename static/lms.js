// The pages that hand over to an LMS.

document.querySelector("form[data-onward]")?.submit();

document.querySelector("[data-registered]")?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
