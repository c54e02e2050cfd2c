// The parts of the page that are text: verdicts, the story of a frame, and values.

/** A long list of values has the changed ones first, and is cut short. */
const FEW_VALUES = 24;
const MOST_VALUES = 300;

/** @param {Result} result */
function verdictBadge({ verdict, answers }) {
  const word = verdict === "satisfied" && answers.length > 0 ? "answered" : verdict;
  return html("span", `badge ${word}`, word);
}

/** @param {Result} result */
function headline(result) {
  const { query, verdict, reason, answers, stats, trace } = result;
  const kind = verdict === "satisfied" ? "witness" : verdict === "violated" ? "counterexample" : "trace";
  const figures = [
    trace && `A ${kind} of ${counted(trace.steps.length, "step")}`,
    trace?.time_unit && `time in units of ${trace.time_unit}`,
    `${counted(stats.stored, "state")} stored`,
    `${stats.explored.toLocaleString("en")} explored`,
    `${stats.seconds.toFixed(3)} s`,
  ];
  return [
    html("h2", "", html("code", "", query), verdictBadge(result)),
    reason && html("p", "", reason),
    ...answers.map((answer) => html("p", "", html("code", "", answer))),
    html("p", "figures", figures.filter(Boolean).join(" · ")),
  ];
}

/** @param {Diagnostic} diagnostic */
function note({ severity, message, line }) {
  return html("p", severity, message, line !== undefined && html("small", "", `line ${line}`));
}

/** @param {Move} move @param {number} at @returns {Child[]} */
function moveStory({ process, source, target, port, guard, selected }, at) {
  const choices = Object.entries(selected ?? {}).map(([name, value]) => `${name} = ${value}`);
  /** @param {string} word @param {string | undefined} code */
  const part = (word, code) => (code ? [` ${word} `, html("code", "", abridged(code, 80))] : []);
  const labels = [...part("on", port), ...part("with", choices.join(", ")), ...part("when", guard)];
  return [at > 0 && "; ", html("b", "", process), ` goes from ${source} to ${target}`, ...labels];
}

/** @param {Run} run */
function endStory({ trace: { end, steps }, loop }) {
  const lap = loop === steps.length ? `Step ${loop} repeats` : `Steps ${loop} to ${steps.length} repeat`;
  const zeno = !end.takes_time ? " They take no time." : end.may_converge ? " Later laps need other delays, which may shrink to nothing." : "";
  return {
    reached: "This is the state that the query asks about.",
    deadlock: "No process can move, now or after any delay that is allowed. Each automaton says why.",
    stuck: "No process can move, and no time can pass. Each automaton says why.",
    "endless-delay": "The system can wait in this state for ever.",
    loop: `${lap} for ever.${zeno}`,
    fault: "The model or the query faults in this state.",
  }[end.kind];
}

/** @param {Run} run @param {Frame} frame @returns {Child[]} */
function story(run, { index, isEnd, step: { delay, connector, moves } }) {
  const { kind } = run.trace.end;
  if (index === 0) return ["The initial state. Step on with the arrow keys, or click a row of the chart."];
  if (isEnd) return [html("span", `badge ${kind}`, ENDINGS[kind]), delay !== "0" && `A last delay of ${delay} leads here. `, endStory(run)];
  return [
    run.loop !== undefined && index >= run.loop && html("span", "badge loop", "in the loop"),
    delay !== "0" && `After a delay of ${delay}, `,
    connector && html("code", "", `${connector}: `),
    ...moves.flatMap(moveStory),
    ".",
  ];
}

/** @param {string} title @param {Reading[]} all @param {(name: string) => boolean} isWanted @returns {Child[]} */
function valueList(title, all, isWanted) {
  const readings = all.filter(({ name }) => isWanted(name));
  if (readings.length > FEW_VALUES) readings.sort((one, other) => Number("old" in other) - Number("old" in one));
  const rows = readings.slice(0, MOST_VALUES).map(({ name, value, old }) => {
    const shown = html("span", "", old !== undefined && old !== value && html("del", "", old), html("b", "", value));
    const row = html("div", old === undefined ? "value" : "value changed", html("span", "name", name), shown);
    return filled(row, { title: name, "data-name": name }, []);
  });
  const rest = readings.length - rows.length;
  return [rows.length > 0 && html("h3", "", title), ...rows, rest > 0 && html("p", "", `${rest} more: filter to see them`)];
}

