import { IDLE_LIMIT } from '../domain/conversation.js';
import type { Address } from '../domain/decision.js';
import { MINUTE } from '../domain/time.js';
import { readAddress } from './english/address/read.js';
import { asksToGoOn, isOutOfCharacter, saysYou, turnsAway } from './english/phrases.js';
import type { RoutingInput } from './input.js';

/** After a reply, that person's next words are taken to follow on for the first, and may still do so for the second. */
const WINDOW = { followUp: 2 * MINUTE, lateAnswer: 10 * MINUTE };
const OPENING_HANDLE = /^\s*@(?!(?:coterie|cast|bot|all|everyone|here|channel)\b)\p{L}/iu;
const BOT_COMMAND = { chat: /^\s*![a-z]{1,20}\b/, fiction: /^\s*[!?.$%;/][a-z]{1,20}\b/ };
const ASKS = /[?？؟]/;
/** "Why?", "how much?" */
const LONGEST_ECHO = 16;

/** Whom a message is for, from its names, mentions and replies. It does not depend on the signals. */
export interface Addressee {
  /**
   * `personas`: some are singled out. `cast`: it is for whoever fits. `follow-up`: it continues an exchange in a
   * shared channel. `overheard`: the cast may volunteer. `person` and `nobody` get silence.
   */
  kind: 'personas' | 'cast' | 'follow-up' | 'overheard' | 'person' | 'nobody';
  /** That is only the best guess, and the router is asked if there is one. */
  unsure: boolean;
  /** With `addressed` completed by a reply or a command. */
  address: Address;
  /** Who last answered this person, while that exchange lasts. */
  partners: string[];
}

/** A message may be a little older than a slow reply. One that is much older is from a replay of an earlier time. */
function isWithin(window: number, saidAt: number, answeredAt: number): boolean {
  return saidAt - answeredAt <= window && answeredAt - saidAt <= IDLE_LIMIT;
}

export function inFollowUpWindow(saidAt: number, answeredAt: number): boolean {
  return isWithin(WINDOW.followUp, saidAt, answeredAt);
}

/** Who was debating in the channel's last turn, if that was not long ago. */
export function liveDebate({ room: { debate }, said }: RoutingInput): string[] {
  return debate && isWithin(WINDOW.lateAnswer, said.at, debate.at) ? debate.personas : [];
}

/** "@sam, lunch?" is for a person, even one who has not written here yet. */
function opensWithUnknownHandle(text: string, { mentioned, excluded, everyone }: Address): boolean {
  return OPENING_HANDLE.test(text) && !everyone && mentioned.length + excluded.length === 0;
}

/** "You are such a buzzkill", or an answer to its question, from someone else, straight after a persona's reply. */
function mayReactToReply({ room, said }: RoutingInput): boolean {
  const last = room.exchanges.at(-1);
  const isNext = last !== undefined && last.person === room.recentAuthors.at(-1) && inFollowUpWindow(said.at, last.at);
  return isNext && (last.asked || saysYou(said.text) || ASKS.test(said.text));
}

export function findAddressee(input: RoutingInput): Addressee {
  const { cast, settings, room, said, alone } = input;
  const others = room.people.filter((person) => person.id !== said.author.id).map((person) => person.name);
  const address = readAddress(said.text, cast.personas, others);
  const dedicated = settings.mode === 'dedicated';
  const exchange = room.exchanges.find(({ person }) => person === said.author.id);
  const lasts = exchange && (dedicated || isWithin(WINDOW.lateAnswer, said.at, exchange.at));
  const partners = lasts ? exchange.personas : [];
  const follows = lasts && (exchange.asked || inFollowUpWindow(said.at, exchange.at));
  // Players speak to a character by narrating, so in a story any name may be a call.
  const nameInDoubt = address.unsure.length > 0 || (cast.kind === 'fiction' && address.mentioned.length > 0);
  const result = (kind: Addressee['kind'], unsure: boolean, addressed: string[] = []): Addressee => ({
    kind,
    unsure,
    address: { ...address, addressed },
    partners,
  });

  if (settings.mode === 'off') return result('nobody', false);
  if (said.request?.kind === 'ask') return result('personas', false, said.request.personas);
  if (said.request) return result('cast', false, [...new Set([...said.request.personas, ...address.addressed])]);
  if (BOT_COMMAND[cast.kind].test(said.text) && !said.mentionsBot) return result('nobody', false);
  if (address.addressed.length > 0) return result('personas', nameInDoubt, address.addressed);

  const repliedTo = said.repliesTo === 'person' ? undefined : said.repliesTo?.persona;
  const couldBeOurs = dedicated || partners.length > 0 || repliedTo !== undefined;
  const pingsPerson = said.mentionsPeople || said.repliesTo === 'person' || opensWithUnknownHandle(said.text, address);
  if (!alone && !said.mentionsBot && (pingsPerson || address.human)) {
    return result('person', nameInDoubt || (couldBeOurs && !pingsPerson && address.human === 'guess'));
  }
  if (repliedTo) {
    const stillThere = cast.personas.some(({ id }) => id === repliedTo) && !address.excluded.includes(repliedTo);
    return stillThere && !address.everyone ? result('personas', nameInDoubt, [repliedTo]) : result('cast', nameInDoubt);
  }
  if (said.mentionsBot) return result('cast', nameInDoubt);
  // An aside may still be a real question for the cast, or a real call for help.
  if (cast.kind === 'fiction' && isOutOfCharacter(said.text) && !ASKS.test(said.text))
    return result('nobody', couldBeOurs);

  const debating = liveDebate(input).length > 0;
  if (debating && asksToGoOn(said.text)) return result('cast', nameInDoubt);
  if (dedicated) return result('cast', nameInDoubt || debating);
  const unaddressed = settings.mode === 'open' ? 'overheard' : 'nobody';
  if (partners.length === 0) return result(unaddressed, nameInDoubt || debating || mayReactToReply(input));
  if (!follows || turnsAway(said.text)) return result(unaddressed, true);
  const isEcho = said.text.length <= LONGEST_ECHO && ASKS.test(said.text) && inFollowUpWindow(said.at, exchange.at);
  return result(address.everyone ? 'cast' : 'follow-up', nameInDoubt || debating || address.everyone || !isEcho);
}

/** Whether the cast might answer. Other messages are not worth an embedding. */
export function concernsCast({ kind, unsure }: Addressee): boolean {
  return unsure || (kind !== 'person' && kind !== 'nobody');
}
