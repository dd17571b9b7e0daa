/** A stretch that repeats one unit of text, exactly and without a break. */
interface Run {
  start: number;
  end: number;
  period: number;
}

const PROBE = 32;
const LONGEST_UNIT = 2000;
/** Rules and the borders of tables are long on purpose. */
const DRAWING = /^[\s\-=_|:+\u2500-\u257f]*$/;

/** The run that includes the text at `at`, if that text comes again soon. */
function runAt(text: string, at: number): Run | undefined {
  const period = text.slice(at + 1, at + LONGEST_UNIT).indexOf(text.slice(at, at + PROBE)) + 1;
  if (period === 0) return undefined;
  let [start, end] = [at, at + period];
  while (start > 0 && text[start - 1] === text[start - 1 + period]) start--;
  while (end < text.length && text[end] === text[end - period]) end++;
  return { start, end, period };
}

/** A chorus or a chant is short, or soon over. A model that is stuck goes on, often until it runs out of tokens. */
function isLoop({ start, end, period }: Run, untilCutOff: boolean): boolean {
  const length = end - start;
  const times = length / period;
  return (
    (times >= 25 && length >= 200) || (times >= 5 && length >= 1000) || (untilCutOff && times >= 3 && length >= 100)
  );
}

/** The text with each degenerate loop said once. `cutOff` says that the model ran out of tokens at its end. */
export function withoutLoops(text: string, cutOff: boolean): string {
  let kept = '';
  let from = 0;
  for (let at = 0; at + PROBE < text.length; at += PROBE) {
    const run = runAt(text, at);
    if (!run) continue;
    const { end, period } = run;
    const start = Math.max(from, run.start);
    if (isLoop(run, cutOff && end === text.length) && !DRAWING.test(text.slice(start, start + period))) {
      kept += text.slice(from, start + period);
      // The run may begin inside a word, so its last word is finished from the next time round.
      const next = /\S$/.test(kept) ? text.slice(start + period, start + 2 * period) : '';
      if (end === text.length) return kept + (/^\S*(?=\s)/.exec(next)?.[0] ?? '');
      from = end - ((end - start) % period);
    }
    if (end - start >= 3 * period) at = Math.max(at, end - PROBE);
  }
  return kept + text.slice(from);
}
