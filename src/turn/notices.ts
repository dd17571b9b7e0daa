import type { Core } from '../core/core.js';
import type { PlannedTurn, TurnContext } from '../core/turn.js';
import type { Persona } from '../domain/cast.js';
import type { ModelError } from '../domain/errors.js';
import { messageOf } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import type { Place } from '../domain/place.js';
import { HOUR } from '../domain/time.js';
import { type Limit, LimitError } from '../model/limits.js';
import { concernsCast } from '../routing/addressee.js';
import { claimOnce } from '../store/bookkeeping.js';
import { changeMember } from '../store/spaces.js';
import { listed, plain } from '../text/format.js';
import { inEnglish } from '../text/messages.js';

/** For the operator's own input, which is in English. */
export const TOO_LONG = inEnglish('limit.messageLength', { most: LIMITS.messageCharacters });

export function failureNotice({ core, channel, t }: TurnContext, error: ModelError): string {
  if (error instanceof LimitError) return error.reason(t);
  const retry = `\`${core.platform(channel.platform).commandPrefix}retry\``;
  return error.fault === 'limit' ? error.message : t('failure.reply', { cause: t(`failure.${error.fault}`), retry });
}

/** True the first time, until `expiresAt`. Where only one person sees a notice, each of them needs their own. */
function isNewsHere({ core, channel, member }: TurnContext, subject: string, expiresAt: number): Promise<boolean> {
  const reader = core.platform(channel.platform).privateNotices ? member.person : '';
  return claimOnce(core, `${subject}/${channel.id}/${reader}`, expiresAt);
}

/** People are told of a limit once, and not at each message that it stops. */
export async function limitNotice(context: TurnContext, limit: Limit): Promise<string | undefined> {
  const { kind, id, liftsAt, reason } = limit;
  const personal = kind === 'rate' || kind === 'person-share';
  const isNews = await (personal ? claimOnce(context.core, id, liftsAt) : isNewsHere(context, `budget/${id}`, liftsAt));
  return isNews ? reason(context.t) : undefined;
}

function namesOf({ language }: TurnContext, personas: Persona[]): string {
  return listed(
    personas.map(({ name }) => name),
    language,
  );
}

/** Someone who speaks to a muted persona is told why nobody answers, once an hour in each channel. */
export async function mutedNotice(context: PlannedTurn): Promise<string | undefined> {
  const {
    core,
    cast,
    turn: { decision },
    t,
  } = context;
  const { addressed } = decision;
  if (cast.personas.every(({ muted }) => muted) && decision.speakers.length === 0 && concernsCast(context.addressee)) {
    const isNews = await isNewsHere(context, `empty/${cast.id}`, core.clock.now() + HOUR);
    return isNews ? t('refusal.nobodyHere') : undefined;
  }
  const muted = cast.personas.filter(({ id, muted }) => muted && addressed.includes(id));
  if (decision.source !== 'address' || decision.speakers.length > 0 || muted.length === 0) return undefined;
  const isNews = await isNewsHere(context, `muted/${addressed}`, core.clock.now() + HOUR);
  return isNews ? t('ask.muted', { name: plain(namesOf(context, muted)) }) : undefined;
}

/** A notice or a reaction that does not get through is logged, and never fails the turn. */
export async function bestEffort(core: Core, place: Place, call: Promise<unknown>): Promise<void> {
  await call.catch((error) =>
    core.monitor.event('platformProblem', { platform: place.platform, cause: messageOf(error) }),
  );
}

export function notify(core: Core, place: Place, person: string, text: string): Promise<void> {
  return bestEffort(core, place, core.platform(place.platform).notify(place, person, text));
}

/** Records the welcome before it is sent, because missing one is better than getting two. */
async function claimWelcome({ core: { store }, channel, member }: TurnContext, forAll: boolean): Promise<boolean> {
  // A thread's readers have seen its parent.
  if (forAll && channel.place.thread && member.welcomed) return false;
  if (forAll ? channel.welcomed : member.welcomed) return false;
  if (forAll) await store.channels.patch({ id: channel.id }, { welcomed: true });
  await changeMember(store, member.space, member.person, { welcomed: true });
  return true;
}

/** Tells a newcomer who the cast is: once for each person where notices are private, else once for each channel. */
export async function welcome(context: TurnContext): Promise<void> {
  const {
    core,
    cast,
    settings,
    member,
    channel: { place },
    t,
  } = context;
  const platform = core.platform(place.platform);
  if (!(await claimWelcome(context, !platform.privateNotices && place.kind !== 'dm'))) return;
  const values = {
    cast: namesOf(
      context,
      cast.personas.filter(({ muted }) => !muted),
    ),
    privacy: `\`${platform.commandPrefix}privacy\``,
  };
  const isBuiltIn = cast.welcomeIsBuiltIn && context.language !== 'en';
  const text = isBuiltIn
    ? t('welcome.text', values)
    : cast.welcome.replace(
        /\{\{ *(cast|privacy) *\}\}/gi,
        (_, name: string) => values[name.toLowerCase() as keyof typeof values],
      );
  // Not left to each cast's own file, since it depends on the settings.
  const learns = core.policy.learning && settings.flags.learning ? `\n${t('welcome.learning')}` : '';
  if (text.trim()) await notify(core, place, member.person, text.trimEnd() + learns);
}
