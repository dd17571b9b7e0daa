import type { Core } from '../../core/core.js';
import type { Conversation } from '../../domain/conversation.js';
import { loadChannel } from '../../store/channels.js';
import { CHRONOLOGICAL } from '../../store/messages.js';
import { loadMember, loadSpace } from '../../store/spaces.js';
import type { Store } from '../../store/store.js';
import { analyse, type Transcript } from './analysis.js';
import { tallyDay } from './days.js';
import { requestInsights } from './insights/jobs.js';
import { successOf } from './quality.js';
import { requestReview } from './records.js';
import type { Experience } from './schemas.js';

/** A conversation must have more human messages than this: at first, and once a space has had `after` analysed. */
const TOO_SHORT = { atFirst: 3, later: 5, after: 50 };
const CONTROLS_COMPARED = 50;
const MOST = { turns: 1000, messages: 4000 };

async function isLongEnough(store: Store, space: string, humanMessages: number): Promise<boolean> {
  if (humanMessages > TOO_SHORT.later) return true;
  if (humanMessages <= TOO_SHORT.atFirst) return false;
  const plenty = 4 * TOO_SHORT.after;
  if ((await store.experiences.count({ space }, plenty)) === plenty) return false;
  return (await store.experiences.distinct('conversation', { space })).length < TOO_SHORT.after;
}

/** Undefined for a conversation that nothing may be learned from: one in a test channel, or with a crisis in it. */
async function readTranscript(core: Core, conversation: Conversation): Promise<Transcript | undefined> {
  const { store } = core;
  const { id, channel, space } = conversation;
  const place = (await store.channels.get(channel))?.place;
  if (!place) return undefined;
  const { settings, castName } = await loadChannel(core, place);
  if (!settings.flags.learning) return undefined;
  const [cast, turns, messages, feedback] = await Promise.all([
    loadSpace(store, space).then((edits) => core.casts.of(edits, castName)),
    store.turns.find({ channel, conversation: id }, { orderBy: ['number'], limit: MOST.turns }),
    store.messages.find({ conversation: id }, { orderBy: CHRONOLOGICAL, limit: MOST.messages }),
    store.feedback.find({ conversation: id }),
  ]);
  if (turns.some(({ decision }) => decision.signals.crisis)) return undefined;
  return { conversation, cast, turns, messages, feedback };
}

async function experiencesIn(store: Store, transcript: Transcript, earlier: Experience[]): Promise<Experience[]> {
  const { space } = transcript.conversation;
  const experiences: Experience[] = [];
  for (const person of new Set(transcript.turns.map((turn) => turn.person))) {
    const member = await loadMember(store, space, person);
    const analysed = member.optedOut ? undefined : analyse(transcript, member);
    if (!analysed) continue;
    const controls = await store.experiences.find(
      { space, arm: 'control', rated: analysed.rated, storedAt: { lt: analysed.storedAt } },
      { orderBy: ['storedAt'], descending: true, limit: CONTROLS_COMPARED },
    );
    const qualities = controls.map(({ quality }) => quality);
    const tallied = earlier.find(({ id }) => id === analysed.id)?.tallied ?? null;
    experiences.push({ ...analysed, success: successOf(analysed.quality, qualities), tallied });
  }
  return experiences;
}

/** The one call after each analysis. `fresh` are the experiences that no earlier analysis got as far as counting. */
async function studied(core: Core, { conversation }: Transcript, fresh: Experience[]): Promise<void> {
  await requestInsights(core.store, conversation.id);
  if (fresh.length > 0)
    core.monitor.event('conversationAnalysed', { conversation: conversation.id, people: fresh.length });
}

/** False if the conversation was reset, or some of it erased, while it was being read. */
async function record(core: Core, transcript: Transcript): Promise<boolean> {
  const { store } = core;
  const { id, space, revision } = transcript.conversation;
  const earlier = await store.experiences.find({ conversation: id });
  const humanMessages = transcript.messages.filter(({ persona }) => persona === null).length;
  if (earlier.length === 0 && !(await isLongEnough(store, space, humanMessages))) return true;

  const experiences = await experiencesIn(store, transcript, earlier);
  const isIntact = async (): Promise<boolean> =>
    (await store.conversations.count({ id, state: 'ended', revision })) > 0;
  if (!(await isIntact())) return false;
  await store.experiences.put(...experiences);
  // Erasure changes the revision before it deletes experiences, so either it sees these or this sees it.
  if (!(await isIntact())) {
    await store.experiences.delete({ id: { in: experiences.map((experience) => experience.id) } });
    return false;
  }
  for (const experience of experiences) await tallyDay(store, experience);
  if (experiences.length > 0) await requestReview(store, { space, cast: transcript.cast.id });
  const fresh = experiences.filter(({ tallied }) => tallied === null);
  await studied(core, transcript, fresh);
  return true;
}

/** Analyses an ended conversation, if that is due. Doing so again replaces what it found, and adds nothing. */
export async function study(core: Core, id: string): Promise<void> {
  const { conversations } = core.store;
  for (;;) {
    const conversation = await conversations.get(id);
    if (!conversation?.learningDue) return;
    const wanted = core.policy.learning && conversation.state === 'ended';
    const transcript = wanted ? await readTranscript(core, conversation) : undefined;
    if (transcript && !(await record(core, transcript))) continue;
    // A rating that came meanwhile has changed the mark, and is read on the next round.
    if (await conversations.update({ id, learningDue: conversation.learningDue }, { learningDue: null })) return;
  }
}
