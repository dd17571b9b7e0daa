import { setTimeout as delay } from 'node:timers/promises';
import type { Signals } from '../domain/signals.js';
import { concernsCast, type Hearing } from '../routing/hear.js';
import type { SignalReader } from '../routing/signals/reader.js';
import { signalsByWords } from '../routing/signals/words.js';
import type { Situation } from '../routing/situation.js';

/** How long a message that names its persona waits to be read by meaning before the reply is begun. */
const PATIENCE_MS = 10;

/** The best reading of a message that this channel allows. */
export async function sense(
  reader: SignalReader,
  { said, cast, conduct }: Situation,
  hearing: Hearing,
): Promise<Signals> {
  return conduct.flags.meaning && concernsCast(hearing)
    ? reader.read(said.text, cast)
    : signalsByWords(said.text, cast);
}

/**
 * Who answers an addressed message is already known, so its reply is begun on words alone if meaning is slow to come.
 * `misread` then tells, before anything is posted, whether the words missed distress or a crisis.
 */
export async function senseInTime(
  reader: SignalReader,
  situation: Situation,
  hearing: Hearing,
  mayHurry: boolean,
): Promise<{ signals: Signals; misread: Promise<boolean> }> {
  const full = sense(reader, situation, hearing);
  const inTime = mayHurry && hearing.audience === 'personas' ? Promise.race([full, delay(PATIENCE_MS)]) : full;
  const signals = (await inTime) ?? signalsByWords(situation.said.text, situation.cast);
  const misread = full.then(({ crisis, distress }) => (crisis && !signals.crisis) || (distress && !signals.distress));
  return { signals, misread };
}
