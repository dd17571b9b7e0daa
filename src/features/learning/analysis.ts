import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Core } from '../../core/core.js';
import type { Conversation } from '../../domain/conversation.js';
import { dayOf } from '../../domain/time.js';
import { loadChannel } from '../../store/channels.js';
import { CHRONOLOGICAL } from '../../store/messages.js';
import { loadMember, loadSpace } from '../../store/spaces.js';
import type { Store } from '../../store/store.js';
import { experienceOf, successOf, type Transcript } from './experience.js';
import { rounded } from './math.js';
import { withModelsReading } from './people/reading.js';
import { requestInsights, requestReview } from './records.js';
import { type Experience, knowledgeId, LearningDay, Totals } from './schemas.js';

// The analysis job: turns an ended conversation into one experience for each person, and adds those to the daily sums.

const RECEIPTS_KEPT = 50;

type Contribution = NonNullable<Experience['tallied']>;

function withContribution(totals: Totals, contribution: Contribution | null, sign: 1 | -1): Totals {
  if (!contribution) return totals;
  const plus = (total: number, amount: number): number => rounded(total + sign * amount, 4);
  return {
    count: plus(totals.count, 1),
    quality: plus(totals.quality, contribution.quality),
    qualitySquared: plus(totals.qualitySquared, contribution.quality ** 2),
    success: plus(totals.success, contribution.success),
    rated: plus(totals.rated, Number(contribution.rating !== null)),
    rating: plus(totals.rating, contribution.rating ?? 0),
  };
}

/** Adds an experience to its day's sums, replacing what it added before. Safe to repeat and to run concurrently. */
async function tallyDay(store: Store, experience: Experience): Promise<void> {
  const { space, cast, arm, playbook, quality, success, rating, tallied } = experience;
  const contribution = { quality, success, rating };
  if (isDeepStrictEqual(contribution, tallied)) return;
  const day = dayOf(experience.at);
  const id = knowledgeId({ space, cast }, day);
  const change = JSON.stringify([experience.id, experience.storedAt, tallied, contribution]);
  const receipt = createHash('sha256').update(change).digest('base64url').slice(0, 8);
  const revise = (totals: Totals): Totals => withContribution(withContribution(totals, tallied, -1), contribution, 1);

  await store.learningDays.insert(LearningDay.parse({ id, space, cast, day }));
  for (;;) {
    const row = await store.learningDays.get(id);
    if (!row || row.added.includes(receipt)) break;
    const others = row.playbooks.filter(({ key }) => key !== playbook);
    const own = row.playbooks.find(({ key }) => key === playbook) ?? Totals.parse({});
    const changes = {
      arms: { ...row.arms, [arm]: revise(row.arms[arm]) },
      playbooks: playbook ? [...others, { ...revise(own), key: playbook }] : others,
      added: [...row.added, receipt].slice(-RECEIPTS_KEPT),
      revision: row.revision + 1,
    };
    if (await store.learningDays.update({ id, revision: row.revision }, changes)) break;
  }
  await store.experiences.update({ id: experience.id }, { tallied: contribution });
}

/** A conversation must have more human messages than this: at first, and once a space has had `after` analysed. */
const TOO_SHORT = { atFirst: 3, later: 5, after: 50 };
const CONTROLS_COMPARED = 50;
const MOST_READ = { turns: 1000, messages: 4000 };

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
  const [cast, turns, messages, feedback, impressions] = await Promise.all([
    loadSpace(store, space).then((edits) => core.casts.of(edits, castName)),
    store.turns.find({ channel, conversation: id }, { orderBy: ['number'], limit: MOST_READ.turns }),
    store.messages.find({ conversation: id }, { orderBy: CHRONOLOGICAL, limit: MOST_READ.messages }),
    store.feedback.find({ conversation: id }),
    store.impressions.find({ conversation: id }),
  ]);
  if (turns.some(({ decision }) => decision.signals.crisis)) return undefined;
  const transcript = { conversation, cast, turns, messages, feedback, impressions };
  // Even one that is too short to say much about people in general tells of the people in it.
  const isWorthReading = messages.filter(({ persona }) => persona === null).length > TOO_SHORT.atFirst;
  return isWorthReading ? { ...transcript, impressions: await withModelsReading(core, transcript) } : transcript;
}

async function experiencesIn(store: Store, transcript: Transcript, earlier: Experience[]): Promise<Experience[]> {
  const { space } = transcript.conversation;
  const experiences: Experience[] = [];
  for (const person of new Set(transcript.turns.map((turn) => turn.person))) {
    const member = await loadMember(store, space, person);
    const analysed = member.optedOut ? undefined : experienceOf(transcript, member);
    if (!analysed) continue;
    const controls = await store.experiences.find(
      { space, arm: 'control', rated: analysed.rated, storedAt: { lt: analysed.storedAt } },
      { orderBy: ['storedAt'], descending: true, limit: CONTROLS_COMPARED },
    );
    const qualities = controls.map(({ quality }) => quality);
    const { tallied = null, insights = [] } = earlier.find(({ id }) => id === analysed.id) ?? {};
    experiences.push({ ...analysed, success: successOf(analysed.quality, qualities), tallied, insights });
  }
  return experiences;
}

/** False if the conversation was reset, or some of it erased, while it was being read. */
async function saveExperiences(core: Core, transcript: Transcript): Promise<boolean> {
  const { store } = core;
  const { id, space, revision } = transcript.conversation;
  const earlier = await store.experiences.find({ conversation: id });
  const humanMessages = transcript.messages.filter(({ persona }) => persona === null).length;
  if (earlier.length === 0 && !(await isLongEnough(store, space, humanMessages))) return true;

  const experiences = await experiencesIn(store, transcript, earlier);
  const isUnchanged = async (): Promise<boolean> =>
    (await store.conversations.count({ id, state: 'ended', revision })) > 0;
  if (!(await isUnchanged())) return false;
  await store.experiences.put(...experiences);
  // Erasure changes the revision before it deletes experiences. So either it deletes these, or this check fails and
  // they are deleted here.
  if (!(await isUnchanged())) {
    await store.experiences.delete({ id: { in: experiences.map((experience) => experience.id) } });
    return false;
  }
  for (const experience of experiences) await tallyDay(store, experience);
  if (experiences.length > 0) await requestReview(store, { space, cast: transcript.cast.id });
  await requestInsights(store, id);
  // A repeated analysis reports only the people whom an earlier one had not counted.
  const people = experiences.filter(({ tallied }) => tallied === null).length;
  if (people > 0) core.monitor.event('conversationAnalysed', { conversation: id, people });
  return true;
}

/** Analyses an ended conversation, if that is due. Doing so again replaces what it found, and adds nothing. */
export async function analyseConversation(core: Core, id: string): Promise<void> {
  const { conversations } = core.store;
  for (;;) {
    const conversation = await conversations.get(id);
    if (!conversation?.learningDue) return;
    const wanted = core.policy.learning && conversation.state === 'ended';
    const transcript = wanted ? await readTranscript(core, conversation) : undefined;
    if (transcript && !(await saveExperiences(core, transcript))) continue;
    // If a rating came meanwhile, `learningDue` has changed, and the loop analyses the conversation again.
    if (await conversations.update({ id, learningDue: conversation.learningDue }, { learningDue: null })) return;
  }
}
