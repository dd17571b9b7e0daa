import type { PromptParts } from '../core/feature.js';
import type { ReplyContext } from '../core/turn.js';
import type { Persona, Tone } from '../domain/cast.js';
import { firstName } from '../domain/names.js';
import type { ChatMessage } from '../ports/model.js';
import { isPleasantry, withoutCall } from '../routing/english/phrases.js';
import { sentencesOf } from '../routing/english/words.js';
import { listNames, wasJustInCrisis } from '../routing/input.js';
import { weekdayAndDate } from '../text/dates.js';
import { label, quote } from '../text/format.js';
import { clockTime, describeZone } from '../text/zones.js';
import { partIn } from './parts.js';

const TONE: Record<Tone, string> = {
  gentle: 'Be gentle: do not challenge or lecture.',
  balanced: '',
  direct: 'Be direct: give your answer first.',
  challenging: 'Be kind but challenging: press on the weakest point.',
  celebratory: 'Share their gladness in a few words, in your own manner.',
};

const CRISIS =
  'They, or someone they speak of, may be in danger. In two or three calm sentences that answer what they said, show that you take it seriously and are glad they spoke, and ask them to reach someone who can help right now. No advice, jokes, images or phone numbers: a list of helplines follows your message.';
const AFTER_CRISIS =
  'A moment ago they spoke of danger. Be gentle and plain, and answer what they say now. Unless they have made clear that everyone is safe, stay on the subject, and help them reach a person: emergency services, another helpline, or someone they trust.';

function angle({ cast, decision, speaker, persona }: ReplyContext): string {
  if (speaker.part === 'chime') {
    return 'You were not asked, but have something to add. Build on the reply above with one new point, in one or two sentences.';
  }
  if (speaker.part === 'volunteer') return 'Nobody asked you, so offer one useful thing in a sentence or two.';
  const company = cast.personas
    .filter(({ id }) => decision.speakers.some((other) => other.persona === id && other.part !== 'chime'))
    .filter(({ id }) => id !== persona.id);
  return company.length > 0
    ? `${listNames(company)} will answer too, so be brief and keep to your own angle: ${persona.brings || persona.role}.`
    : '';
}

function sharing({ decision, speaker }: ReplyContext): string {
  if (speaker.part === 'chime' || speaker.part === 'volunteer')
    return 'Nobody turned to you, so keep to a line or a gesture.';
  return decision.speakers.length > 1 ? 'Other characters will answer too, so keep to your own part.' : '';
}

/** Of those who write at the same time, only the last to be posted may ask something. */
function question({ decision, speaker }: ReplyContext): string {
  const asker = decision.speakers.findLast(({ part }) => part !== 'chime');
  return speaker === asker ? 'Ask one question at most, and none out of habit.' : 'Ask no question.';
}

function circumstances({ decision: { signals } }: ReplyContext): string {
  if (signals.distress) return 'They are hurting: show that you see what is hard about it, and do not pile on advice.';
  if (signals.confusion) return 'They are confused: explain the point more simply, with one example.';
  return signals.pushback ? 'They disagree: take their objection seriously instead of repeating the advice.' : '';
}

function guidance(context: ReplyContext, parts: PromptParts[]): string[] {
  const { cast, course, decision, said } = context;
  const replyTo = `Reply to ${label(said.author.name)}.`;
  const style = course.style ? cast.styles[course.style].instructions : '';
  if (decision.source === 'crisis') return [replyTo, CRISIS];
  if (decision.format) return [partIn(decision.format, context), TONE[decision.tone]];
  if (wasJustInCrisis(course, said.author.id)) return [replyTo, AFTER_CRISIS, question(context)];
  const fromFeatures = (): string[] => parts.flatMap((part) => part.directions?.(context) ?? []);
  // What a player's character says and feels is the story's business, and calls for no coaching.
  if (cast.kind === 'fiction')
    return [`The last move was ${label(said.author.name)}'s.`, sharing(context), ...fromFeatures(), style];
  if (isPleasantry(said.text, cast) && !course.arrival) {
    return [replyTo, 'Answer in kind, in a line or two, with no advice.', TONE[decision.tone], question(context)];
  }
  return [
    replyTo,
    angle(context),
    circumstances(context),
    ...fromFeatures(),
    style,
    TONE[decision.tone],
    question(context),
  ];
}

function timeNow({ said: { at }, timeZone }: ReplyContext): string {
  return `Today is ${weekdayAndDate(at, timeZone)}, and the time is ${clockTime(at, timeZone)} (${describeZone(at, timeZone)}).`;
}

/** What one speaker is told for one message. It goes last, after everything that can be cached. */
export function directions(context: ReplyContext, parts: PromptParts[]): string {
  return `[Note to ${context.persona.name}: ${[context.cast.kind === 'fiction' && 'Outside the story:', timeNow(context), ...guidance(context, parts)].filter(Boolean).join(' ')}]`;
}

// A small model copies what it sees and ignores most of what it is told. So it is shown the persona's sample replies,
// a chat with as few names in it as can be, and one short direction.

const SHORT_TONE: Partial<Record<Tone, string>> = {
  gentle: ' Be gentle, and show that you see how hard this is.',
  celebratory: ' Be glad for them.',
};

export function sampleTurns({ samples }: Persona): ChatMessage[] {
  return samples.flatMap(({ message, reply }): ChatMessage[] => [
    { role: 'user', content: message },
    { role: 'assistant', content: reply },
  ]);
}

/** Only the start of another persona's reply is quoted, and under their name only where it is being talked about. */
function hearsay({ said, speaker }: ReplyContext, name: string, content: string): string {
  const first = label(firstName(name));
  const discussed = speaker.part === 'debate' || said.text.toLowerCase().includes(first.toLowerCase());
  return `(${discussed ? first : 'Another friend'} said: ${JSON.stringify(sentencesOf(content)[0]?.text.trim() ?? '')})`;
}

/** The person being answered goes unlabelled. Given "Kofi, should I move?", it would call them Kofi from then on. */
export function plainLine(context: ReplyContext, name: string, content: string, byPersona: boolean): string {
  if (byPersona) return hearsay(context, name, content);
  const words = withoutCall(content, context.cast);
  return name === context.said.author.name ? words : quote(name, words);
}

function task({ speaker, decision, course }: ReplyContext): string {
  if (decision.format === 'debate') return speaker.part === 'lead' ? 'Take a side' : 'Disagree with that';
  if (speaker.part === 'chime') return 'Add something new';
  if (decision.signals.confusion) return 'Say it again more simply';
  return course.style === 'brainstorm' ? 'Give a new idea' : 'Answer';
}

export function shortDirections(context: ReplyContext): string {
  const { persona, decision } = context;
  return `(${task(context)} as ${firstName(persona.name)}, in your own manner, in two short sentences.${SHORT_TONE[decision.tone] ?? ''})`;
}
