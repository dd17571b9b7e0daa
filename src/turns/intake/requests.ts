import type { Core } from '../../core.js';
import { UsageError } from '../../domain/errors.js';
import { LIMITS } from '../../domain/limits.js';
import type { Request } from '../../domain/message.js';
import type { Person, Place } from '../../domain/place.js';
import { savePlace } from '../../privacy/places.js';
import { wasErasedBefore } from '../../privacy/tombstones.js';
import { TOO_LONG } from '../notices.js';
import { wake } from '../wake.js';
import { pendingMessage } from './pending.js';

interface TurnRequest {
  /** The command call's, so that a repeated call asks once. */
  id: string;
  place: Place;
  author: Person;
  text: string;
  at: number;
  request: Request;
}

/** Queues a turn for a command. From here on it is a message like any other, and as safe from a crash. */
export async function requestTurn(core: Core, { request, ...said }: TurnRequest): Promise<void> {
  if (said.text.length > LIMITS.messageCharacters) throw new UsageError(TOO_LONG);
  if (!core.platform(said.place.platform).inProcess && (await wasErasedBefore(core, said))) return;
  const readersVersion = await savePlace(core.store, said.place, undefined);
  await core.store.messages.insert({
    ...pendingMessage(said, core.clock.now()),
    externalId: null,
    request,
    readersVersion,
  });
  await wake(core, said.place);
}
