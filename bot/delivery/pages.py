"""Which view draws each page."""

from dataclasses import replace

from bot import requests as r
from bot.blocks import Attachment, Message, note, say
from bot.files.exports.export import attachment
from bot.views.audience import Audience
from bot.views.cards.scorecard import my_score
from bot.views.cards.verdict import reminder
from bot.views.drawing import pictures
from bot.views.layouts import layout_of
from bot.views.mentions import named
from bot.views.pages import lists, probes
from bot.views.pages.board import board
from bot.views.pages.help import help_page
from bot.views.pages.home import home
from bot.views.pages.precedents import similar_questions
from bot.views.pages.record import me
from bot.views.pages.rounds import show_reasons
from bot.views.pages.welcome import welcome
from bot.views.replies.receipts import receipt
from bot.views.replies.repeats import likely_repeats
from bot.views.report.page import report
from bot.views.routine import check_ins, series
from bot.views.routine.digest import digest, digest_now
from bot.views.routine.link_news import link_news
from bot.views.routine.nudge import nudge
from bot.views.routine.recalculation import recalculated
from bot.views.routine.reminders import reminders
from bot.views.words.standing import earlier_rules
from core.question import Question

Page = Message | Attachment | None
"""None when there is nothing to say."""
_WORKINGS = r.Why, r.Table, r.ChanceOf, r.Sensitivity
"""The pages that work a question's numbers out again."""


def draw(look: r.PageRequest, audience: Audience, question: int | None) -> Page:
    """Draw a page about one question or, if `question` is None, about the audience's channels."""
    if question is None:
        page = _of_channels(look, audience)
    else:
        seen = audience.question(question)
        page = _of_question(look, audience, seen)
        if isinstance(look, _WORKINGS) and isinstance(page, Message) and (warning := earlier_rules(seen)):
            page = replace(page, blocks=[*page.blocks, note(warning)])
    return named(audience, page) if isinstance(page, Message) else page


def _of_question(look: r.PageRequest, audience: Audience, question: Question) -> Page:
    layout = layout_of(question)
    match look:
        case r.Card() | r.Show():
            return layout.card(audience, question)
        case r.Receipt():
            return receipt(audience, question, look)
        case r.LikelyRepeats():
            return likely_repeats(audience, question, look)
        case r.Verdict():
            return layout.verdict(audience, question, look)
        case r.Reminder():
            return reminder(audience, question)
        case r.LinkNews():
            return link_news(audience, question, look)
        case r.Recalculated():
            return recalculated(audience, question, look)
        case r.Why():
            return layout.why(audience, question, look)
        case r.Chart(slide=slide):
            return (pictures.slide if slide else pictures.chart)(audience, question)
        case r.SimilarQuestions():
            return similar_questions(audience, question)
        case r.ShowReasons():
            return show_reasons(audience, question, look)
        case r.MyScore():
            return my_score(audience, question)
        case r.SeriesPaused():
            return series.paused(audience, question)
        case r.Table():
            return probes.table(audience, question)
        case r.ChanceOf():
            return probes.chance(audience, question, look)
        case r.Sensitivity():
            return probes.sensitivity(audience, question)
    return _of_channels(look, audience)


def _of_channels(look: r.PageRequest, audience: Audience) -> Page:
    match look:
        case r.Help():
            return help_page(audience, look)
        case r.ListQuestions():
            return lists.questions(audience, look)
        case r.SearchQuestions():
            return lists.search(audience, look)
        case r.Compare():
            return probes.compare(audience, look)
        case r.Announcement():
            return say(look.text)
        case r.ListPriors():
            return lists.priors(audience)
        case r.ShowSettings():
            return lists.settings(audience)
        case r.Scores():
            return board(audience, look)
        case r.Me():
            return me(audience)
        case r.CalibrationChart():
            return pictures.calibration(audience)
        case r.Report():
            return report(audience, look)
        case r.CheckIn():
            return check_ins.check_in(audience, look)
        case r.CheckInCall():
            return check_ins.call(audience, look)
        case r.CheckInTable():
            return check_ins.table(audience, look)
        case r.Welcome():
            return welcome(audience)
        case r.Digest():
            return digest(audience, look)
        case r.DigestNow():
            return digest_now(audience)
        case r.Nudge():
            return nudge(audience, look)
        case r.Reminders():
            return reminders(audience, look)
        case r.Home():
            return home(audience)
        case r.Export():
            return attachment(audience, look)
    raise TypeError(type(look))
