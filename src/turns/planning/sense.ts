import type { Signals } from '../../domain/signals.js';
import { concernsCast, type Hearing } from '../../routing/hear.js';
import type { SignalReader } from '../../routing/signals/reader.js';
import { signalsByWords } from '../../routing/signals/words.js';
import type { Situation } from '../../routing/situation.js';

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
