// A trace as a row of frames: the start, the state after each step, and the end.

/** An exact amount of time. */
class Time {
  /** @param {bigint} numerator @param {bigint} denominator */
  constructor(numerator, denominator) {
    let [common, rest] = [denominator, numerator < 0n ? -numerator : numerator];
    while (rest) [common, rest] = [rest, common % rest];
    this.numerator = numerator / common;
    this.denominator = denominator / common;
  }

  /** @param {string} text `3` or `7/2` */
  static of(text) {
    const [numerator, denominator = "1"] = text.split("/");
    return new Time(BigInt(numerator), BigInt(denominator));
  }

  /** @param {Time} other */
  plus(other, sign = 1n) {
    const sum = this.numerator * other.denominator + sign * other.numerator * this.denominator;
    return new Time(sum, this.denominator * other.denominator);
  }

  valueOf() {
    return Number(this.numerator) / Number(this.denominator);
  }

  toString() {
    return this.denominator === 1n ? `${this.numerator}` : `${this.numerator}/${this.denominator}`;
  }
}

/**
 * @typedef {{name: string, value: string, old?: string}} Reading `old` is there if the frame sets it.
 * @typedef {{index: number, step: Step, isEnd: boolean, locations: string[], variables: Reading[], clocks: Reading[]}} Frame
 */

class Run {
  /** @param {Trace} trace */
  constructor(trace) {
    const still = { moves: [], variables: {}, clocks: {} };
    this.trace = trace;
    /** What leads to each frame. @type {Step[]} */
    this.steps = [
      { ...still, delay: "0", time: "0" },
      ...trace.steps,
      { ...still, delay: trace.final_delay, time: trace.final.time },
    ];
    this.last = this.steps.length - 1;
    /** The first frame that repeats, if there is a loop. */
    this.loop = trace.end.start === undefined ? undefined : trace.end.start + 1;
  }

  /** @param {number} index @returns {Frame} */
  frame(index) {
    const { initial, stopped } = this.trace;
    const locations = DATA.processes.map((process) => initial.locations[process.name]);
    const variables = new Map(Object.entries(initial.variables));
    /** For each clock a value, and the time at which it had that value, less the waits that it sat out. */
    const clocks = new Map(Object.entries(initial.clocks).map(([name, value]) => [name, [`${value}`, "0"]]));
    this.steps.slice(1, index + 1).forEach((step, number) => {
      for (const name of stopped[number] ?? []) {
        const [value, since] = clocks.get(name) ?? [];
        clocks.set(name, [value, Time.of(since).plus(Time.of(step.delay)).toString()]);
      }
      for (const move of step.moves) locations[move.process_index] = move.target;
      if (number + 1 === index) return;
      for (const [name, value] of Object.entries(step.variables)) variables.set(name, value);
      for (const [name, value] of Object.entries(step.clocks)) clocks.set(name, [`${value}`, step.time]);
    });

    const step = this.steps[index];
    /** @param {string[]} clock */
    const aged = ([value, since]) => Time.of(value).plus(Time.of(step.time)).plus(Time.of(since), -1n).toString();
    /** @param {string} name @param {string} before @param {Values} changes @returns {Reading} */
    const reading = (name, before, changes) =>
      Object.hasOwn(changes, name) ? { name, value: `${changes[name]}`, old: before } : { name, value: before };
    return {
      index,
      step,
      isEnd: index === this.last,
      locations,
      variables: [...variables].map(([name, value]) => reading(name, `${value}`, step.variables)),
      clocks: [...clocks].map(([name, clock]) => reading(name, aged(clock), step.clocks)),
    };
  }
}

