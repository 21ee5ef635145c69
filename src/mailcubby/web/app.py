"""The Flask application: its guard, its templates and its error pages."""

from importlib.resources import files
from typing import Any

from flask import Flask, Response, render_template, send_from_directory
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from mailcubby.core.filing.verdict import percent
from mailcubby.core.text import capitalised, counted, printable
from mailcubby.daemon.api.choices import WORTH_SHOWING
from mailcubby.daemon.api.phrases import wait_end
from mailcubby.report import words as report_words
from mailcubby.report.page import STYLESHEETS
from mailcubby.web import actions, offers, rows, views, words
from mailcubby.web.guard import Guard, is_admitted, seal
from mailcubby.web.site import Site

_TITLES = {400: "That request made no sense", 403: "This page is private", 404: "There is no such page"}


def create_app(site: Site, guard: Guard) -> Flask:
    app = Flask(__package__)
    app.extensions["mailcubby"] = site
    app.before_request(guard.admit)
    app.before_request(site.follow_config)
    app.after_request(seal)
    app.register_blueprint(views.views, url_prefix=guard.root)
    app.register_blueprint(actions.actions, url_prefix=guard.root)

    @app.get("/report/<name>")
    def report_static(name: str) -> Response:
        return send_from_directory(str(files("mailcubby.report") / "static"), name)

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[str, int]:
        code = error.code or 500
        title = _TITLES.get(code, "Something went wrong")
        if not is_admitted():
            return render_template("locked.html", title=title, message=error.description), code
        message = (
            "Please report this, with what `mailcubby web` printed." if code == 500 else error.description
        )
        return views.error_page(title, message or ""), code

    _set_up_templates(app, site, guard)
    return app


def _set_up_templates(app: Flask, site: Site, guard: Guard) -> None:
    app.jinja_options = {
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
        "finalize": _shown,
    }
    templates = app.jinja_env
    templates.globals.update(
        csrf=guard.csrf,
        stylesheets=STYLESHEETS,
        link=views.link,
        here=views.here,
        pick_of=rows.pick_of,
        config_version=lambda: site.config_version,
        command=site.command,
        zip=zip,
        wait_end=wait_end,
        worth_showing=WORTH_SHOWING,
    )
    templates.filters.update(
        ago=words.ago,
        moment=words.moment,
        prose=words.prose,
        sure=percent,
        percent=report_words.percent,
        number=report_words.number,
        counted=counted,
        sentence=capitalised,
        grounds=words.grounds,
        treatment=words.treatment,
        read_share=words.read_share,
        staying=words.staying,
        anchor=rows.anchor,
        encoded=actions.encoded,
        for_proposal=offers.for_proposal,
    )
    for name in templates.list_templates():  # or the first visit would wait for them
        templates.get_template(name)


def _shown(value: Any) -> Any:
    """No template has to remember that mail can hold control characters and direction overrides."""
    return printable(value) if type(value) is str else value
