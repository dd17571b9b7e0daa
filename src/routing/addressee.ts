import { IDLE_LIMIT } from '../domain/conversation.js';
import type { Address } from '../domain/decision.js';
import { MINUTE } from '../domain/time.js';
import { readAddress } from './english/address/read.js';
import type { RoutingInput } from './input.js';

const FOLLOW_UP_WINDOW = 2 * MINUTE;
const OPENING_HANDLE = /^\s*@(?!(?:coterie|cast|bot|all|everyone|here|channel)\b)\p{L}/iu;

/** Whom a message is for, from its names, mentions and replies. It does not depend on the signals. */
export interface Addressee {
  /**
   * `personas`: some are singled out. `cast`: it is for whoever fits. `follow-up`: it continues an exchange in a
   * shared channel. `overheard`: the cast may volunteer. `person` and `nobody` get silence.
   */
  kind: 'personas' | 'cast' | 'follow-up' | 'overheard' | 'person' | 'nobody';
  /** With `addressed` completed by a reply or a command. */
  address: Address;
  /** Who last answered this person, while that exchange lasts. */
  partners: string[];
}

/** A message may be a little older than a slow reply. One that is much older is from a replay of an earlier time. */
export function inFollowUpWindow(saidAt: number, answeredAt: number): boolean {
  return saidAt - answeredAt <= FOLLOW_UP_WINDOW && answeredAt - saidAt <= IDLE_LIMIT;
}

/** "@sam, lunch?" is for a person, even one who has not written here yet. */
function opensWithUnknownHandle(text: string, { mentioned, excluded, everyone }: Address): boolean {
  return OPENING_HANDLE.test(text) && !everyone && mentioned.length + excluded.length === 0;
}

export function findAddressee({ cast, settings, room, said, alone }: RoutingInput): Addressee {
  const others = room.people.filter((person) => person.id !== said.author.id).map((person) => person.name);
  const address = readAddress(said.text, cast.personas, others);
  const exchange = room.exchanges.find(({ person }) => person === said.author.id);
  const lasts = exchange && (settings.mode === 'dedicated' || inFollowUpWindow(said.at, exchange.at));
  const partners = lasts ? exchange.personas : [];
  const result = (kind: Addressee['kind'], addressed: string[] = []): Addressee => ({
    kind,
    address: { ...address, addressed },
    partners,
  });

  if (settings.mode === 'off') return result('nobody');
  if (said.request) return said.request.kind === 'ask' ? result('personas', said.request.personas) : result('cast');
  if (address.addressed.length > 0) return result('personas', address.addressed);

  const repliedTo = said.repliesTo === 'person' ? undefined : said.repliesTo?.persona;
  const namesPerson = address.human || opensWithUnknownHandle(said.text, address);
  const toPerson = !alone && (namesPerson || said.mentionsPeople || said.repliesTo === 'person');
  if (toPerson && !said.mentionsBot) return result('person');
  if (repliedTo) {
    const stillThere = cast.personas.some(({ id }) => id === repliedTo) && !address.excluded.includes(repliedTo);
    return stillThere && !address.everyone ? result('personas', [repliedTo]) : result('cast');
  }
  if (said.mentionsBot || settings.mode === 'dedicated') return result('cast');
  if (partners.length > 0) return result(address.everyone ? 'cast' : 'follow-up');
  return result(settings.mode === 'open' ? 'overheard' : 'nobody');
}

/** Whether the cast might answer. Other messages are not worth an embedding. */
export function concernsCast({ kind }: Addressee): boolean {
  return kind !== 'person' && kind !== 'nobody';
}
