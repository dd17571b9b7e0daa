import type { Cast, Persona, Tone } from '../domain/cast.js';
import type { Conduct } from '../domain/channel.js';
import type { Course } from '../domain/conversation.js';
import type { Decision, Speaker } from '../domain/decision.js';
import type { Utterance } from '../routing/situation.js';
import { stageOf } from '../routing/stages.js';
import { insightsNote } from './analysis.js';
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
  gentle: 'Be gentle: acknowledge how this feels, and do not challenge, lecture or pile on advice.',
  balanced: '',
  direct: 'Be direct: give your answer first.',
  challenging: 'Be kind but challenging: press on the weakest point.',
  celebratory: 'Be glad with them first.',
};

const CRISIS =
  'They may be in danger. In two or three calm sentences, say that you take it seriously and are glad they spoke, and ask them to reach someone who can help right now. No advice, jokes, images or phone numbers: a list of helplines follows your message.';

function angle({ decision, speaker, persona, said }: Cue): string {
  const company = decision.speakers.filter(({ part }) => part !== 'chime').length > 1;
  if (said.request?.kind === 'roundtable') {
    return speaker.part === 'lead'
      ? 'Open a debate among the personas on that topic: take a clear position, in under 60 words.'
      : 'You are debating the other personas. Answer the last speaker by name, disagree where you do, and add one new point, in under 60 words.';
  }
  if (speaker.part === 'chime') {
    return 'You were not asked, but have something to add. Build on the reply above with one new point, in one or two sentences.';
  }
  if (speaker.part === 'volunteer') return 'Nobody asked you, so offer one useful thing in a sentence or two.';
  return company
    ? `Someone else is answering too, so be brief and keep to your own angle: ${persona.brings || persona.role}.`
    : '';
}

/** Of those who write at the same time, only the last to be posted may ask something. */
function question({ decision, speaker, said }: Cue): string {
  if (said.request?.kind === 'roundtable') return '';
  const asker = decision.speakers.findLast(({ part }) => part !== 'chime');
  return speaker === asker ? 'Ask one question at most, and only if you need its answer.' : 'Ask no question.';
}

function stageDirections({ cast, conduct, course, decision, speaker }: Cue): string[] {
  if (!conduct.flags.stages) return [];
  const { instructions, voice } = stageOf(cast, course);
  const arrival = speaker === decision.speakers[0] ? course.arrival : null;
  const carried = arrival?.carried
    ? `Carried over from before, as background only: ${JSON.stringify(arrival.carried)}`
    : '';
  // Telling someone in distress what to do next can wait.
  return decision.signals.distress ? [carried] : [arrival?.line ?? '', instructions, voice, carried];
}

function circumstances({ decision: { signals } }: Cue): string {
  if (signals.confusion) return 'They are confused: say it again more simply, with one example.';
  return signals.pushback ? 'They disagree: take their objection seriously instead of repeating the advice.' : '';
}

/** An admin or a cast's author wrote these, but they are quoted all the same, so that they stay a list of things to avoid. */
function thingsToAvoid({ decision }: Cue): string {
  const avoid = decision.guidance?.playbook?.avoid ?? [];
  return avoid.length > 0 ? `With this person, avoid: ${avoid.map((thing) => JSON.stringify(thing)).join(', ')}.` : '';
}

/** What one speaker is told for one message. It goes last, after everything that can be cached. */
export function directions(cue: Cue): string {
  const { cast, course, decision, persona, said } = cue;
  const debating = said.request?.kind === 'roundtable';
  const guidance =
    decision.source === 'crisis'
      ? [CRISIS]
      : [
          debating ? '' : `Reply to ${label(said.author.name)}.`,
          angle(cue),
          ...(debating ? [] : stageDirections(cue)),
          course.style ? cast.styles[course.style].instructions : '',
          circumstances(cue),
          insightsNote(decision.guidance?.insights ?? []),
          thingsToAvoid(cue),
          TONE[decision.tone],
          question(cue),
        ];
  return `[Note to ${persona.name}: ${guidance.filter(Boolean).join(' ')}]`;
}
