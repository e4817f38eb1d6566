from pathlib import Path
from typing import Annotated

import typer

from live.cli.output import JsonOption, print_json, print_table, say
from models.refusal import Refusal


def analyse(
    files: Annotated[list[Path], typer.Argument(help="Videos or music.")],
    live: Annotated[bool, typer.Option("--live", help="Use only what was known at each moment, as in a show.")] = False,
    plot: Annotated[Path | None, typer.Option(metavar="OUT.png", help="Also draw what was found.")] = None,
    model: Annotated[
        Path | None, typer.Option(help="Made by `terpsi train emotion`; by default the one in use.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Say what Terpsi sees and hears: the dancer's pulse and energy, the music's tempo, key and emotions."""
    from live.files.emotion import read_emotion_model
    from live.tasks.analyse import analyse_file, check_plot, plot_findings

    if plot:
        check_plot(plot, files)
    emotion_model, drawn, refused = read_emotion_model(model), [], False
    for file in files:
        try:
            findings = analyse_file(file, emotion_model, live)
        except Refusal as refusal:
            say(str(refusal))
            refused = True
            continue
        if as_json:
            print_json(findings.record())
        else:
            print_table(str(file), ("what", "found"), findings.rows())
        if plot:
            drawn.append(findings)
    if plot and drawn:
        plot_findings(plot, drawn)
    if refused:
        raise typer.Exit(1)
