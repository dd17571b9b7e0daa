import { z } from 'zod';
import type { Cast } from '../../../domain/cast.js';
import type { Move } from '../../../domain/decision.js';
import type { Message } from '../../../domain/message.js';
import { namesOf, oneLine, toId } from '../../../domain/names.js';
import type { Turn } from '../../../domain/turn.js';
import type { ModelRequest } from '../../../ports/model.js';
import { isEnglishWord } from '../../../routing/english/words.js';
import type { Store } from '../../../store/store.js';
import { parsedJson } from '../../../text/json.js';
import { HABITS, PROTECTED } from '../archetypes/writing.js';
import { best, groupBy, sum } from '../math.js';
import { LONGEST_INSIGHT } from '../records.js';
import { type Archetype, type Experience, INSIGHT_TYPES, type Insight } from '../schemas.js';

// Proposes insights from one conversation. The model reads an outline with none of its words, and fixed sentences stand
// in when there is no model.

/** What one conversation suggests, before it is merged with what the space knows. */
export interface Candidate
  extends Pick<Insight, 'type' | 'text' | 'source' | 'role' | 'stage' | 'subject' | 'confidence'> {
  /** It holds for this person's archetype, and not for everyone. */
  forArchetype: boolean;
}

export const INSIGHTS_PER_CONVERSATION = { fewest: 3, most: 5 } as const;

interface OutlineTurn extends Pick<Experience['turns'][number], 'roles' | 'tone' | 'verdict' | 'why'> {
  stage: string;
  move: Move;
}

/**
 * How one person's conversation went, made of the cast's ids and of counts. Insights are drawn from this alone, so
 * nothing that anyone said can reach one.
 */
export interface Outline extends Pick<Experience, 'category' | 'result' | 'rating' | 'messages' | 'meanLength'> {
  archetype: Archetype | undefined;
  /** Their first turns that got a reply. */
  turns: OutlineTurn[];
  wentWell: boolean;
}

/** `turns` are the conversation's, in order. */
export function outlineOf(experience: Experience, turns: readonly Turn[], archetype: Archetype | undefined): Outline {
  const { person, category, result, rating, messages, meanLength, success, engagement } = experience;
  const answered = turns.filter((turn) => turn.person === person && turn.answered);
  const steps = experience.turns.flatMap((turn, index) => {
    const decision = answered[index]?.decision;
    return decision && turn.roles.length > 0 ? { ...turn, stage: decision.stage, move: decision.move } : [];
  });
  // A tie, or a low score with no rating, may only mean a short chat. Engagement decides in those cases.
  const isPlain = success === 1 || (success === 0 && rating !== null);
  const wentWell = isPlain ? success === 1 : engagement >= 0.5;
  return { category, result, rating, messages, meanLength, archetype, turns: steps, wentWell };
}

/** One conversation proves nothing: starting here, an insight is used only after four more agree. */
const STATISTICAL_CONFIDENCE = 0.55;
const VERDICT_SCORE = { good: 1, neutral: 0, bad: -1 };

type Finding = Pick<Candidate, 'type' | 'subject' | 'forArchetype'> & Partial<Candidate> & { when: string };

/** The role whose turns contributed most to the outcome, good or bad. */
function decisiveRole({ turns, wentWell }: Outline): Finding[] {
  const led = [...groupBy(turns, ({ roles }) => roles[0])];
  const sign = wentWell ? 1 : -1;
  const [role] = best(led, ([, own]) => sum(own.map(({ verdict }) => 1 + sign * VERDICT_SCORE[verdict]))) ?? [];
  return role
    ? [{ type: 'persona', subject: `role:${role}`, role, forArchetype: true, when: `the ${role} leads` }]
    : [];
}

function opening({ turns }: Outline): Finding[] {
  const [first, next] = new Set(turns.map(({ roles }) => roles[0]));
  const when = next ? `the ${first} opens and the ${next} follows` : `the ${first} leads every turn`;
  return first ? [{ type: 'pattern', subject: `opening:${first}:${next}`, forArchetype: false, when }] : [];
}

function usualTone({ turns, archetype }: Outline): Finding[] {
  const [tone] = best([...groupBy(turns, (turn) => turn.tone)], ([, own]) => own.length) ?? [];
  const type = archetype ? 'archetype' : 'pattern';
  return tone ? [{ type, subject: `tone:${tone}`, forArchetype: true, when: `the tone is mostly ${tone}` }] : [];
}

/**
 * Fixed sentences about what was done and how it went, which need no model. Later conversations confirm or weaken each.
 */
export function statisticalCandidates(outline: Outline): Candidate[] {
  const { wentWell, archetype } = outline;
  return [decisiveRole, opening, usualTone]
    .flatMap((find) => find(outline))
    .map(({ when, type, role = null, stage = null, subject, forArchetype }) => {
      const whose = forArchetype && archetype ? ' with this kind of person' : '';
      const text = `Conversations${whose} tend to go ${wentWell ? 'well' : 'badly'} when ${when}.`;
      const claim = { type: wentWell ? type : 'mistake', text, role, stage, subject, forArchetype };
      return { ...claim, source: 'statistics', confidence: STATISTICAL_CONFIDENCE };
    });
}

/** No list of forbidden words is ever complete, so the model chooses from words that can only mean a way of talking. */
const NAME_WORDS = {
  adjectives: [
    ...HABITS.map(({ adjective }) => adjective),
    ...'Blunt Bold Breezy Candid Careful Chatty Eager Formal Gentle Practical Quiet Reflective Thorough Warm'.split(
      ' ',
    ),
  ],
  nouns: [
    ...HABITS.map(({ noun }) => noun),
    ...'Analyst Brainstormer Debater Explorer Listener Narrator Planner Realist Seeker Thinker'.split(' '),
  ],
};

/** Learning names a new archetype by rule, and again whenever its signs change. */
export function needsName({ origin, namedByAdmin, name, wordedName }: Archetype): boolean {
  return origin === 'learned' && !namedByAdmin && name !== wordedName;
}

/** Gives an archetype the model's name for it, if that is allowed and free, and no admin has named it meanwhile. */
export async function nameArchetype(
  store: Store,
  { id }: Archetype,
  proposed: string,
  all: readonly Archetype[],
): Promise<void> {
  const [first, second, ...rest] = proposed.trim().toLowerCase().split(/\s+/);
  const adjective = NAME_WORDS.adjectives.find((word) => word.toLowerCase() === first);
  const noun = NAME_WORDS.nouns.find((word) => word.toLowerCase() === second);
  const name = `${adjective} ${noun}`;
  if (!adjective || !noun || rest.length > 0 || all.some((other) => other.id !== id && other.name === name)) return;
  await store.archetypes.update({ id, namedByAdmin: false }, { name, wordedName: name });
}

const ANSWER_TOKENS = 450;

const MOVE: Record<Move, string> = {
  question: 'asked something',
  story: 'told more',
  pushback: 'pushed back',
  commitment: 'made a commitment',
  confusion: 'were confused',
};

const VERDICT: Record<OutlineTurn['verdict'], string> = {
  good: 'it landed well',
  neutral: 'no clear effect',
  bad: 'it landed badly',
};

function instructions({ purpose, personas, stages }: Cast): string {
  return `You study how a group of AI personas takes turns with people, and draw lessons for later conversations. The purpose of the group: ${purpose}
Roles: ${[...new Set(personas.map(({ role }) => role))].join(', ')}. Stages: ${stages.map(({ id }) => id).join(', ')}.
You get an outline of one conversation, without its words. Give up to five insights that the outline supports, and none that it does not.
Answer with JSON alone: {"insights": [{"type": "…", "text": "…", "role": "…", "stage": "…", "confidence": 0.6}]}
- type: pattern (order of speakers), archetype (what suits this way of writing), transition (changing stage), persona (a role that worked) or mistake (what to avoid)
- text: one general sentence of advice in plain English, under 25 words. No names, numbers or quotation marks, and nothing about anyone's health or identity.
- role: the role that it speaks for or, in a mistake, against; or null. stage: where it applies, or null.
- confidence: 0 to 1, and over 0.7 only if several turns show it.`;
}

function describeOutline({
  category,
  archetype,
  turns,
  messages,
  meanLength,
  result,
  rating,
  wentWell,
}: Outline): string {
  const lines = turns.map(
    ({ stage, move, roles, tone, verdict, why }, index) =>
      `${index + 1}. In ${stage} they ${MOVE[move]}. The ${roles.join(' and the ')} answered, tone ${tone}: ${VERDICT[verdict]}${why ? ` (${why.join(', ')})` : ''}.`,
  );
  return [
    `Category: ${category}. The person wrote ${messages} messages, of ${meanLength} characters on average.`,
    ...(archetype ? [`Their way of writing: ${JSON.stringify(archetype.signs)}`] : []),
    ...lines,
    `It ended in ${result}, and went ${wentWell ? 'well' : 'badly'}.${rating === null ? '' : ` They rated it ${rating} of 5.`}`,
  ].join('\n');
}

/** A weaker model copies the outline unless the task comes after it. */
const REQUEST =
  'What should the personas do, or avoid, with the next such person? Answer with {"insights": […]}, each with its "type" and its "text" of advice.';

const NAMING = `Also add "name" to the JSON: two words for their way of writing.
The first is one of: ${NAME_WORDS.adjectives.join(', ')}. The second is one of: ${NAME_WORDS.nouns.join(', ')}.`;

export function insightsPrompt(cast: Cast, outline: Outline): Pick<ModelRequest, 'messages' | 'maxTokens'> {
  const naming = outline.archetype && needsName(outline.archetype) ? `\n\n${NAMING}` : '';
  return {
    messages: [
      { role: 'system', content: instructions(cast) },
      { role: 'user', content: `${describeOutline(outline)}\n\n${REQUEST}${naming}` },
    ],
    maxTokens: ANSWER_TOKENS,
  };
}

const LONGEST_ANSWER = 8000;
/** Each insight is read on its own, so that an answer that is cut off or trails into nonsense loses only its end. */
const INNERMOST_OBJECT = /\{[^{}]*\}/g;
const NAME_FIELD = /"name"\s*:\s*"([^"]*)"/;
/** A model's own confidence is a guess from one conversation, so it is believed only so far. */
const MODEL_CONFIDENCE = { unstated: 0.6, most: 0.8 };
const ARCHETYPE_TYPES: Insight['type'][] = ['archetype', 'persona', 'mistake'];

const OptionalId = z.string().transform(toId).optional().catch(undefined);

const ModelInsight = z.object({
  type: z.string().transform((typed) => INSIGHT_TYPES.find((type) => toId(typed).includes(type))),
  text: z.string().transform((text) =>
    oneLine(text)
      .replaceAll('’', "'")
      .replace(/ ?[—–] ?/g, ', '),
  ),
  role: OptionalId,
  stage: OptionalId,
  confidence: z.number().min(0).max(1).catch(MODEL_CONFIDENCE.unstated),
});

/** What can be used of a model's analysis. */
export function readAnswer(
  answer: string,
  cast: Cast,
  isSafe: (text: string) => boolean,
): { candidates: Candidate[]; name: string | undefined } {
  const read = answer.slice(0, LONGEST_ANSWER);
  const insights = (read.match(INNERMOST_OBJECT) ?? []).flatMap(
    (json) => ModelInsight.safeParse(parsedJson(json)).data ?? [],
  );
  const candidates = insights.flatMap((given): Candidate[] => {
    if (!given.type || !isSafe(given.text)) return [];
    const { type, text } = given;
    const role = cast.personas.find((persona) => persona.role === given.role)?.role ?? null;
    const stage = cast.stages.find(({ id }) => id === given.stage)?.id ?? null;
    const confidence = Math.min(given.confidence, MODEL_CONFIDENCE.most);
    const about = { role, stage, subject: role && `role:${role}`, forArchetype: ARCHETYPE_TYPES.includes(type) };
    return [{ type, text, ...about, confidence, source: 'model' }];
  });
  const distinct = new Map(candidates.map((candidate) => [candidate.text, candidate]));
  return {
    candidates: [...distinct.values()].slice(0, INSIGHTS_PER_CONVERSATION.most),
    name: NAME_FIELD.exec(read)?.[1],
  };
}

const FEWEST_WORDS = 4;
/** So many words in a row that were also said make a quotation. */
const QUOTATION = 4;
/** No digits, links, markup or quotation marks. An apostrophe stands only inside a word. */
const PROSE = /^[a-z](?:[a-z ,.;:()-]|(?<=[a-z])'(?=[a-z])|(?<=s)' )*$/i;
const CAPITAL_MID_SENTENCE = /(?<!^|[.:] )[A-Z]/;
/** Words that insights need and the dictionary lacks. */
const JARGON = ['pushback', 'persona', 'personas', 'archetype', 'celebratory', 'actionable', 'empathetic', 'reframe'];

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/\p{L}+/gu) ?? [];
}

function runsIn(words: readonly string[]): string[] {
  return words.slice(QUOTATION - 1).map((_, start) => words.slice(start, start + QUOTATION).join(' '));
}

/**
 * Returns a test of whether a model's sentence is free of names, quotations and protected traits. The model is not
 * shown what was said, so this is a second line of defence, and it drops whatever it is unsure of.
 */
export function createPrivacyFilter(cast: Cast, messages: readonly Message[]): (text: string) => boolean {
  const ids = [...cast.personas.map(({ role }) => role), ...[...cast.stages, ...cast.categories].map(({ id }) => id)];
  const own = new Set([...ids.flatMap(wordsIn), ...JARGON, 's', 't', 'don', 'doesn', 'isn', 'didn']);
  const people = [...cast.personas.flatMap(namesOf), ...messages.map(({ authorName }) => authorName)];
  const said = messages.flatMap(({ text, attachments }) => [text, ...attachments.map((file) => file.text ?? '')]);
  const capitalised = said.flatMap((text) => text.match(/(?<=[\p{Ll},] )\p{Lu}\p{L}+/gu) ?? []);
  const names = new Set([...people, ...capitalised].flatMap(wordsIn));
  // The terminal's name for whoever is typing is also a model's usual word for them.
  names.delete('user');
  const isPlain = (word: string): boolean =>
    own.has(word) || (isEnglishWord(word) && !names.has(word) && !PROTECTED.test(word));
  const spoken = said.map((text) => ` ${wordsIn(text).join(' ')} `);
  const wasSaid = (run: string): boolean => spoken.some((text) => text.includes(` ${run} `));

  return (text) => {
    if (text.length > LONGEST_INSIGHT || !PROSE.test(text)) return false;
    const words = wordsIn(text);
    const hasName = CAPITAL_MID_SENTENCE.test(
      text.replace(/[A-Z][a-z]+/g, (word) => (own.has(word.toLowerCase()) ? 'x' : word)),
    );
    return words.length >= FEWEST_WORDS && !hasName && words.every(isPlain) && !runsIn(words).some(wasSaid);
  };
}
