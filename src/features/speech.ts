import type { Core } from '../core/core.js';
import type { Feature, FinishedTurn } from '../core/feature.js';
import { localeOf } from '../core/locale.js';
import type { Cast, Persona } from '../domain/cast.js';
import { ModelError } from '../domain/errors.js';
import type { Message } from '../domain/message.js';
import { type Place, postKey } from '../domain/place.js';
import { MINUTE, SECOND } from '../domain/time.js';
import { replyKeys, type Turn } from '../domain/turn.js';
import { loadSpace } from '../store/spaces.js';
import { clip } from '../text/format.js';
import { bestEffort, notify } from '../turn/notices.js';
import { ifWithin } from '../util/async.js';
import { oncePer } from '../util/memo.js';

/** OpenAI's, which other servers copy. */
export const VOICES = ['alloy', 'echo', 'fable', 'onyx', 'nova', 'shimmer'] as const;
const MOST_CHARACTERS = 4096;
const PATIENCE = 2 * MINUTE;
const LAST_WAIT = 8 * SECOND;
/** Beyond doubt, so it needs no model that has tools. Other wordings and languages are for `say_aloud`. */
const ASKS_TO_HEAR = /(?<!(?:n['’]?t|not|never) )\b(?:say|read) (?:it|that|this)(?: to me)? (?:aloud|out loud)\b/i;

const underWay = oncePer((_: Core) => new Set<Promise<void>>());

function canSpeak({ gate, findPlatform }: Core, { platform }: Place): boolean {
  return Boolean(gate.speak && findPlatform(platform)?.attachAudio);
}

function voiceOf({ personas, stages }: Cast, persona: Persona, stage: string): string {
  const changed = stages.find(({ id }) => id === stage)?.speech ?? '';
  const here = typeof changed === 'string' ? changed : Object.hasOwn(changed, persona.id) && changed[persona.id];
  return here || persona.speech || (VOICES[personas.indexOf(persona) % VOICES.length] as string);
}

/** Without code, addresses and Markdown's marks. */
function speakable(markdown: string): string {
  const prose = markdown
    .replace(/```[\s\S]*?(?:```|$)/g, '')
    .replace(/\[([^\]\n]{1,200})\]\([^)\s]{1,2000}\)/g, '$1')
    .replace(/https?:\/\/\S+/g, '')
    .replace(/[*_~`#>|\\]+/g, '');
  return clip(prose.trim(), MOST_CHARACTERS);
}

async function speak(core: Core, turn: Turn, place: Place, cast: Cast, reply: Message): Promise<void> {
  const { store, gate } = core;
  const platform = core.platform(place.platform);
  const persona = cast.personas.find(({ id }) => id === reply.persona);
  const [postId, text] = [reply.postIds.at(-1), speakable(reply.text)];
  if (!persona || !postId || !text) return;
  const payer = { space: turn.space, person: turn.person, turn: turn.id, persona: persona.id };
  const voice = voiceOf(cast, persona, turn.decision.stage);
  const audio = await gate.speak?.(payer, { text, voice, signal: AbortSignal.timeout(PATIENCE) });
  // The reply may have been erased while it was being spoken, or while the audio was being sent.
  if (!audio || !(await store.messages.get(reply.id))) return;
  const apart = await platform.attachAudio?.(place, postId, persona, audio);
  if (apart && !(await store.posts.patch({ id: postKey(place, postId) }, { audio: apart })))
    await platform.removePost(place, apart);
}

async function speakTurn(core: Core, { turn, place, effects }: FinishedTurn, cast: Cast): Promise<void> {
  const messages = await core.store.messages.find(
    { id: { in: [...turn.messages, ...replyKeys(turn)] } },
    { orderBy: ['arrival'] },
  );
  const said = messages.filter(({ persona }) => !persona);
  const asked = effects.some(({ type }) => type === 'speech') || said.some(({ text }) => ASKS_TO_HEAR.test(text));
  if (!asked && !said.some(({ attachments }) => attachments.some(({ voice }) => voice))) return;
  try {
    for (const reply of messages.filter(({ persona }) => persona)) await speak(core, turn, place, cast, reply);
  } catch (error) {
    const { t } = await localeOf(core, await loadSpace(core.store, turn.space), place, turn.person);
    if (asked) await notify(core, place, turn.person, t('speech.failed'));
    if (!(error instanceof ModelError)) throw error;
  }
}

/** A persona answers a voice message, or a request to be heard, with audio too. The text never waits for it. */
export const speech: Feature = {
  prompt: ({ core, channel }) => (canSpeak(core, channel.place) ? { tools: () => ['say_aloud'] } : {}),
  async afterTurn(core, finished) {
    const { turn, place, cast } = finished;
    if (!cast || !turn.answered || !canSpeak(core, place)) return;
    const speaking = bestEffort(core, place, speakTurn(core, finished, cast));
    underWay(core).add(speaking);
    void speaking.then(() => underWay(core).delete(speaking));
  },
  beforeShutdown: async (core) => void (await ifWithin(LAST_WAIT, Promise.all(underWay(core)))),
};
