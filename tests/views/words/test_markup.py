import pytest

from rollkeeper.views.words.markup import MARKUPS, PostFormat, length_of
from rollkeeper.views.words.sentence import named


@pytest.mark.parametrize("written_in", PostFormat)
@pytest.mark.parametrize(
    ("typed", "posted"),
    [
        ("@everyone", "＠everyone"),
        ("<@123> <#4>", "＜＠123> ＜#4>"),
        ("[b]Joe[/b]", "［b］Joe［/b］"),
        ("https://evil.example/x", "https：//evil․example/x"),
        ("discord.gg/abc", "discord․gg/abc"),
        (":100: :)", "：100: ：)"),
        ("&#64;here", "＆#64;here"),
        ("one\n#2 two", "one #2 two"),
    ],
)
def test_whatever_could_act_gives_way_to_a_look_alike(written_in, typed, posted):
    assert MARKUPS[written_in].text(typed) == posted


def test_discord_gets_a_backslash_before_its_own_marks():
    assert MARKUPS[PostFormat.DISCORD].text(r"*a* _b_ ~~c~~ ||d|| `e` \ 2<3") == (
        r"\*a\* \_b\_ \~\~c\~\~ \|\|d\|\| \`e\` \\ 2\<3"
    )


def test_ordinary_words_and_dice_are_left_as_they_are():
    line = 'Dice: 4d6r<3 (6, 5) + 2 = 13. "Smith & Sons" by 2030-01-31 18:00 UTC.'
    assert MARKUPS[PostFormat.BBCODE].text(line) == line


def test_a_character_beyond_the_basic_plane_counts_twice():
    assert length_of("é🎲") == 3


def test_a_name_that_reads_as_a_roll_is_quoted():
    assert [named("Joe rolls 20"), named("Lot Hound 2")] == ['"Joe rolls 20"', "Lot Hound 2"]
