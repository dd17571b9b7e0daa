import type { Cast, Persona, Tone } from '../domain/cast.js';
import type { Conduct } from '../domain/channel.js';
import type { Course } from '../domain/conversation.js';
import type { Decision, Speaker } from '../domain/decision.js';
import { names } from '../routing/choice.js';
import { isPleasantry } from '../routing/cues.js';
import { type Utterance, wasJustInCrisis } from '../routing/situation.js';
import { stageOf } from '../routing/stages.js';
import { insightsNote } from './analysis.js';
import { weekdayAndDate } from './dates.js';
import { label } from './transcript.js';

export interface Cue {
  cast: Cast;
  conduct: Conduct;
  course: Course;
  decision: Decision;
  persona: Persona;
  speaker: Speaker;
  said: Utterance;
}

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

function debate({ decision, speaker }: Cue): string {
  if (speaker.part === 'lead') return 'Open a debate with other AI personas on that topic: take a clear position';
  if (speaker === decision.speakers.at(-1)) {
    return 'You close a debate with other AI personas: say what has come out of it, and what you would still dispute';
  }
  return 'You are debating other AI personas. Take up the strongest point made against your view, saying whose it is, and add one that nobody has made';
}

function angle({ cast, decision, speaker, persona }: Cue): string {
  if (speaker.part === 'chime') {
    return 'You were not asked, but have something to add. Build on the reply above with one new point, in one or two sentences.';
  }
  if (speaker.part === 'volunteer') return 'Nobody asked you, so offer one useful thing in a sentence or two.';
  const company = cast.personas
    .filter(({ id }) => decision.speakers.some((other) => other.persona === id && other.part !== 'chime'))
    .filter(({ id }) => id !== persona.id);
  return company.length > 0
    ? `${names(company)} will answer too, so be brief and keep to your own angle: ${persona.brings || persona.role}.`
    : '';
}

/** Of those who write at the same time, only the last to be posted may ask something. */
function question({ decision, speaker }: Cue): string {
  const asker = decision.speakers.findLast(({ part }) => part !== 'chime');
  return speaker === asker ? 'Ask one question at most, and none out of habit.' : 'Ask no question.';
}

function stageDirections({ cast, conduct, course, decision, speaker }: Cue): string[] {
  if (!conduct.flags.stages) return [];
  const { instructions, voice } = stageOf(cast, course);
  const arrival = speaker === decision.speakers[0] ? course.arrival : null;
  const carried = arrival?.carried
    ? `Carried over from before, as background only: ${JSON.stringify(arrival.carried)}`
    : '';
  // Telling someone in distress what to do next can wait.
  if (decision.signals.distress) return [carried];
  // Given as an order, a stage's aim is pursued even in answer to "why?" or a question of fact.
  const aim = `As far as it fits what they said, the aim at this point: ${instructions}`;
  return [arrival?.line ?? '', aim, voice && `The mood, in your own manner: ${voice}`, carried];
}

function circumstances({ decision: { signals } }: Cue): string {
  if (signals.distress) return 'They are hurting: show that you see what is hard about it, and do not pile on advice.';
  if (signals.confusion) return 'They are confused: explain the point more simply, with one example.';
  return signals.pushback ? 'They disagree: take their objection seriously instead of repeating the advice.' : '';
}

/** An admin or a cast's author wrote these, but they are quoted all the same, so that they stay a list of things to avoid. */
function thingsToAvoid({ decision }: Cue): string {
  const avoid = decision.guidance?.playbook?.avoid ?? [];
  return avoid.length > 0 ? `With this person, avoid: ${avoid.map((thing) => JSON.stringify(thing)).join(', ')}.` : '';
}

function guidance(cue: Cue): string[] {
  const { cast, course, decision, said } = cue;
  const replyTo = `Reply to ${label(said.author.name)}.`;
  const style = course.style ? cast.styles[course.style].instructions : '';
  if (decision.source === 'crisis') return [replyTo, CRISIS];
  if (said.request?.kind === 'roundtable') return [`${debate(cue)}, in under 60 words.`, TONE[decision.tone]];
  if (wasJustInCrisis(course, said.author.id)) return [replyTo, AFTER_CRISIS, question(cue)];
  if (isPleasantry(said.text, cast) && !course.arrival) {
    return [replyTo, 'Answer in kind, in a line or two, with no advice.', TONE[decision.tone], question(cue)];
  }
  return [
    `Today is ${weekdayAndDate(said.at)}.`,
    replyTo,
    angle(cue),
    circumstances(cue),
    ...stageDirections(cue),
    style,
    insightsNote(decision.guidance?.insights ?? []),
    thingsToAvoid(cue),
    TONE[decision.tone],
    question(cue),
  ];
}

/** What one speaker is told for one message. It goes last, after everything that can be cached. */
export function directions(cue: Cue): string {
  return `[Note to ${cue.persona.name}: ${guidance(cue).filter(Boolean).join(' ')}]`;
}
