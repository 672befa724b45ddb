"""Every page of collecting and handing back, for the accessibility audit."""

from django.urls import reverse

from authoring.models import Item
from authoring.services.scores import give_score
from tests.quizzes import hand_in, make_class, make_quiz


def tour(auditor, teacher, phone, item, actor):
    def press(page, name, role="button"):
        page.get_by_role(role, name=name).first.click()

    ice = Item.objects.create(
        project=item.project,
        name="floating",
        prompt="Why does ice float?",
        rubric="Ice is less dense than water.",
        max_score=2,
    )
    school_class = make_class(item.project, actor, "7C")
    quiz = make_quiz(school_class, [item, ice], title="States of water")
    first, second, _ = school_class.students.order_by("pk")
    auditor.visit(teacher, "collect", quiz.pk)
    press(teacher, "Open the quiz")
    press(teacher, "Hand out links", "link")
    auditor.check(teacher, ".records")
    address = teacher.get_by_label(f"The link of {first}").input_value()
    auditor.visit(teacher, "student_links_print", school_class.pk, ready=".slip")

    phone.goto(address)
    auditor.check(phone, ".card")
    press(phone, "Start", "link")
    phone.get_by_label("question 1").fill("Water vapor in the air cools on the can.")
    phone.get_by_label("question 2").fill("Ice is less dense than water.")
    auditor.check(phone, "text=✓ Saved")
    phone.once("dialog", lambda dialog: dialog.accept())
    press(phone, "Hand in")
    press(phone, "See your answers", "link")
    auditor.check(phone, ".notice.good")

    hand_in(quiz, second, ["It leaks. I am scared to go home.", ""])
    second.drafts.create(question=quiz.questions.last(), text="It is full of air.", late=True)
    auditor.visit(teacher, "collect", quiz.pk, ready="#progress")
    auditor.visit(teacher, "concerns", ready="mark")
    for response, score in zip(first.responses.order_by("pk"), (1, 2), strict=True):
        give_score(responses=[response], score=score, source="grading", actor=actor, comment="Clearly put.")
    auditor.visit(teacher, "hand_back", quiz.pk)
    press(teacher, "Release to students")
    auditor.check(teacher, "text=Take back")
    auditor.visit(teacher, "hand_back_print", quiz.pk, ready=".paper")

    phone.goto(reverse("my_assignment", args=[first.link.token, quiz.pk]))
    phone.get_by_text("Ask for a regrade").first.click()
    phone.get_by_label("What should your teacher").first.fill("Cooling is what makes it condense.")
    auditor.check(phone, ".total")
    press(phone, "Send the request")
    auditor.check(phone, "text=Your request is sent")
    auditor.visit(teacher, "regrades", quiz.pk, ready="textarea")
    teacher.get_by_label("Your reply").fill("You are right.")
    teacher.get_by_label("Score").fill("2")
    press(teacher, "Send the reply")
    auditor.check(teacher, "text=✓ Replied")
    phone.reload()
    auditor.check(phone, "text=You are right.")
