"""What Discord refuses, from its developer documentation of messages, components and application commands."""

import re

ROW, BUTTON, SELECT, TEXT_INPUT, LABEL = 1, 2, 3, 4, 18


class Invalid(Exception):
    pass


def require(condition, what):
    if not condition:
        raise Invalid(what)


def _sized(holder, optional=False, **longest):
    for key, most in longest.items():
        if optional and not holder.get(key):
            continue
        require(
            1 <= len(holder.get(key) or "") <= most, f"`{key}` must have a length of 1 to {most}: {holder}"
        )


def _unique(values, what):
    require(len(values) == len(set(values)), f"{what} must be unique: {values}")


def check_message(body):
    # Discord would take a message without it, and ping whoever its text names.
    require(
        body.get("allowed_mentions", {}).get("parse") == [], f"`allowed_mentions` must parse nothing: {body}"
    )
    _sized(body["allowed_mentions"], optional=True, users=100)
    require(all(isinstance(user, str) for user in body["allowed_mentions"].get("users", ())), "an id is text")
    _sized(body, optional=True, content=2000, nonce=25, components=5, embeds=10)
    total = 0
    for embed in body.get("embeds") or ():
        texts = {"title": "", "description": "", "text": embed.get("footer", {}).get("text", "")} | embed
        _sized(texts, optional=True, title=256, description=4096, text=2048)
        total += sum(len(texts[key]) for key in ("title", "description", "text"))
    require(total <= 6000, "embeds are limited to 6,000 characters")
    rows = body.get("components") or ()
    for row in rows:
        kinds = [child["type"] for child in row["components"]]
        buttons = set(kinds) == {BUTTON} and len(kinds) <= 5
        require(
            row["type"] == ROW and (buttons or kinds == [SELECT]), "a row is 1 to 5 buttons, or one select"
        )
        for child in row["components"]:
            _sized(child, custom_id=100)
            _sized(child, label=80) if buttons else _check_select(child)
    _unique([child["custom_id"] for row in rows for child in row["components"]], "custom ids")


def _check_select(select):
    _sized(select, options=25)
    _sized(select, optional=True, placeholder=150)
    options, least, most = select["options"], select.get("min_values", 1), select.get("max_values", 1)
    require(
        0 <= least <= most and 1 <= most <= len(options), f"a select cannot take {least} to {most} values"
    )
    require(least or select.get("required") is False, "a required select must take at least one value")
    require(sum(option.get("default", False) for option in options) <= most, "too many options are defaults")
    _unique([option["value"] for option in options], "options' values")
    for option in options:
        _sized(option, label=100, value=100)
        _sized(option, optional=True, description=100)


def check_modal(modal):
    _sized(modal, custom_id=100, title=45, components=5)
    for label in modal["components"]:
        box = label["component"]
        require((label["type"], box["type"]) == (LABEL, TEXT_INPUT), "a text input goes in a label")
        _sized(label, label=45)
        _sized(label, optional=True, description=100)
        _sized(box, custom_id=100)
        _sized(box, optional=True, placeholder=100, value=box.get("max_length", 4000))
        require(1 <= box.get("max_length", 1) <= 4000, "a text input holds at most 4,000 characters")
    _unique([label["component"]["custom_id"] for label in modal["components"]], "custom ids")


def check_choices(holder):
    _sized(holder, optional=True, choices=25)
    for choice in holder.get("choices") or ():
        _sized(choice, name=100, value=100)


def check_command(command):
    """Or one of its subcommands or options."""
    require(re.fullmatch(r"[-_a-z0-9]{1,32}", command["name"]), f"{command['name']} cannot be a name")
    _sized(command, description=100)
    _sized(command, optional=True, options=25)
    check_choices(command)
    options = command.get("options") or []
    required = [option.get("required", False) for option in options]
    require(required == sorted(required, reverse=True), "required options must come first")
    _unique([option["name"] for option in options], "options' names")
    for option in options:
        check_command(option)
