// A turn in plain words: what went wrong, what a persona was shown, and which setting would change it.

import type { Face } from '../../../src/dashboard/endpoint.js';
import { FAULTS } from '../../../src/dashboard/faults.js';
import type { DecisionView } from '../../../src/dashboard/pages/decisions.js';
import type { ToolCallRecord } from '../../../src/domain/tools.js';
import type { Outcome, PromptSummary } from '../../../src/domain/turn.js';
import { counted, number } from '../../format.js';

export function mishapOf({ result, fault, refusal }: Outcome, name: string): string | undefined {
  const failure = fault ? `${FAULTS[fault].cause}. ${FAULTS[fault].remedy}` : 'the model failed.';
  return {
    posted: fault && `${name}’s reply broke off: ${failure}`,
    failed: `${name} could not answer: ${failure}`,
    refused: `${name}’s reply could not be posted. ${refusal ?? 'The platform refused it.'}`,
    repeated: `${name}’s reply was dropped, because it repeated another.`,
    stale: `${name}’s reply was dropped, because a newer message had overtaken it.`,
  }[result];
}

const CALLS: Record<ToolCallRecord['outcome'], string> = {
  done: 'ran',
  failed: 'failed',
  invalid: 'not run: its arguments were not valid',
  refused: 'not run: it is not granted, or was called too often',
  asked: 'held for a yes',
  declined: 'not run: it was not approved',
  unknown: 'interrupted, and may or may not have happened',
};

export function callOf({ tool, outcome }: ToolCallRecord): string {
  return `${tool}, ${CALLS[outcome]}`;
}

export function contentsOf(prompt: PromptSummary): string[] {
  const { messages, leftOut, summary, repliedTo, files, images, lore, recalled, tools, tokens } = prompt;
  return [
    `${counted(messages, 'earlier message')}${leftOut > 0 ? `; ${number(leftOut)} more did not fit` : ''}`,
    summary && 'A summary of older talk',
    repliedTo && 'The message that this replied to',
    files > 0 && counted(files, 'file'),
    images > 0 && counted(images, 'image'),
    lore && 'Lore',
    recalled && 'Quotations from memory or documents',
    tools.length > 0 && `Tools: ${tools.join(', ')}`,
    `About ${number(tokens)} tokens in all`,
  ].filter((line) => line !== false);
}

/** Without `to`, the setting is a chat command. */
export interface Fix {
  label: string;
  to?: string;
}

export function fixesFor({ channel, cast, decision, outcomes }: DecisionView, faces: Face[]): Fix[] {
  const { source, speakers, addressed, guidance } = decision;
  const link = (...parts: string[]): string => `#/${parts.map(encodeURIComponent).join('/')}`;
  const inChannel = (label: string): Fix[] => (channel.id ? [{ label, to: link('channels', channel.id) }] : []);
  const involved = faces.filter(({ id }) => addressed.includes(id) || speakers.some(({ persona }) => persona === id));
  const unasked = speakers.some(({ part }) => part === 'chime' || part === 'volunteer');
  const refused = outcomes.some(({ result }) => result === 'refused');
  const playbook = guidance?.playbook;

  if (source === 'limit') return [{ label: 'In a channel, `/budget` shows the limits and changes this space’s own.' }];
  if (source === 'crisis') return [{ label: 'In a channel, `/space resources` sets the places to get help.' }];
  return [
    ...(refused ? inChannel(`See what the bot lacks in #${channel.name}`) : []),
    ...(playbook ? [{ label: `Edit the playbook “${playbook.name}”`, to: link('playbooks', playbook.key, cast) }] : []),
    ...involved.map(({ id, name, muted }) => ({
      label: muted ? `Unmute ${name}` : `Change ${name}’s voice, length or subjects`,
      to: link('personas', id, cast),
    })),
    ...(refused ? [] : inChannel(`Change when the cast ${unasked ? 'joins in' : 'answers'} in #${channel.name}`)),
    ...(source === 'mode' ? [{ label: 'Add a name that a persona answers to', to: link('personas', '', cast) }] : []),
  ];
}
