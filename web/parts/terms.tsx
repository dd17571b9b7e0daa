import type { JSX } from 'preact';

const TERMS = {
  Playbook: 'Says who answers one kind of person, message by message, and in what tone.',
  Archetype: 'A way of writing that some people share. It is never a diagnosis.',
  Insight: 'One sentence of advice that several people’s conversations support. The personas are told the best three.',
  Starter: 'It came with the cast.',
  'Ordinary routing':
    'How the cast answers with no playbook: whoever fits the message. One conversation in ten is kept on it, as the control.',
  Trial: 'A conversation in which learning tries a playbook, only on messages where that costs little.',
  Guess: 'What learning tries before there is any evidence for it.',
  'Went well': 'Its quality beat that of the usual conversation on ordinary routing.',
  Quality: 'From 0 to 10, by how replies landed, how far the conversation got, and any rating.',
  'Validated, proven': 'It beat ordinary routing beyond chance, and 70% of 10 conversations went well, or 80% of 20.',
  Pinned: 'Used wherever it applies, ahead of other playbooks, and never set aside by learning.',
  Canary: 'Gives a playbook’s latest steps to only a share of conversations.',
  Confidence: 'Roughly the share of conversations that agree. An insight is used from 70%.',
};

/** What the words on a page about learning mean. */
export function Terms({ of }: { of: (keyof typeof TERMS)[] }): JSX.Element {
  return (
    <details class="card">
      <summary>What these words mean</summary>
      <dl class="facts">
        {of.flatMap((term) => [<dt key={term}>{term}</dt>, <dd key={`${term}=`}>{TERMS[term]}</dd>])}
      </dl>
    </details>
  );
}
