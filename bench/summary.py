"""`python -m bench.summary FOLDER` turns FOLDER/results.json into a table and histograms."""

import json
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure


def _duration(seconds):
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6)):
        if seconds * scale >= 1 or unit == "µs":
            return f"{seconds * scale:.3g} {unit}"


def table(benchmarks):
    lines = ["| job | tripcore | peer | its time | ratio | aim | gate |", "|---" * 7 + "|"]
    for benchmark in benchmarks:
        job, info = benchmark["name"].removeprefix("test_"), benchmark["extra_info"]
        if "ratio" in info:
            cells = [_duration(info["seconds"]), info["peer"], _duration(info["peer_seconds"])]
            cells += [f"{info[name]:.4g}x" for name in ("ratio", "target", "gate")]
        else:
            cells = [_duration(benchmark["stats"]["median"]), *[""] * 5]
        lines.append(f"| {job} | {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def histograms(benchmarks):
    """One panel for each benchmark that kept `latencies`, and perhaps its peer's, in seconds."""
    timed = [benchmark for benchmark in benchmarks if "latencies" in benchmark["extra_info"]]
    figure = Figure(figsize=(8, 2.3 * max(len(timed), 1)), layout="constrained")
    for row, benchmark in enumerate(timed, 1):
        axes = figure.add_subplot(len(timed), 1, row, title=benchmark["name"].removeprefix("test_"))
        info = benchmark["extra_info"]
        for name, key in (("tripcore", "latencies"), (info.get("peer"), "peer_latencies")):
            if key not in info:
                continue
            micros = np.array(info[key]) * 1e6
            figures = "median {:.3g}, p99 {:.3g}, worst {:.3g}"
            label = f"{name}: {figures.format(*np.percentile(micros, [50, 99, 100]))}"
            axes.hist(micros, np.geomspace(1, 20000, 140), histtype="step", label=label)
        axes.set(xscale="log", yscale="log", xlabel="µs", ylabel="count")
        axes.set_ylim(top=10 * axes.get_ylim()[1])  # room for the legend
        axes.legend(fontsize="small", loc="upper right")
    return figure


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    results = json.loads((folder / "results.json").read_text())["benchmarks"]
    (folder / "table.md").write_text(table(results))
    histograms(results).savefig(folder / "latency.png", dpi=100)
    print(f"\n{table(results)}\nWrote results.json, table.md and latency.png to {folder}")
