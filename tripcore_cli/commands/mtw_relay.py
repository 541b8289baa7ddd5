"""`tripcore mtw-relay`."""

from pathlib import Path
from typing import Annotated

import typer

from bridge.mtw import relay
from tripcore.stored import atomic_write
from tripcore_cli.overwriting import check_output, starts_with


def command(
    file: Annotated[Path, typer.Argument(help="Where it goes.")] = Path("mtw_relay.py"),
) -> None:
    """Write out the relay, which reads live MTw sensors in Xsens' own Python."""
    check_output(file, starts_with(b'"""tripcore\'s MTw relay'), "an earlier relay")
    with atomic_write(file, private=False) as copy:
        copy.write(Path(relay.__file__).read_bytes())
    print(f"Wrote {file}. In the Python that has xsensdeviceapi, run:")
    print(f"python {file.name} LEFT_ID RIGHT_ID")
