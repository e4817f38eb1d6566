from live.cli.output import JsonOption, print_json, print_table, say


def devices(json: JsonOption = False) -> None:
    """List the cameras, microphones, speakers and MIDI ports, by the names that a show can use."""
    from live.devices.survey import survey

    found, troubles = survey()
    for sentence in troubles:
        say(sentence)
    if json:
        print_json(found)
    else:
        print_table(
            "Devices",
            ["Key", "Name"],
            [(key, name) for key, names in found.items() for name in names or ["(none found)"]],
        )
