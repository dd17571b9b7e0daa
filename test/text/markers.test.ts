import { describe, expect, it } from 'vitest';
import { withoutMarkers } from '../../src/text/markers.js';

const visible = (raw: string) => withoutMarkers(raw).text.trim();

describe('withoutMarkers', () => {
  it.each([
    '<think>Use ``` or `</think>`?</think>\n\nGo.',
    'She wants a first step.\n</think>\nGo.',
    '<think>Call `go()`</think>Go.',
    '<THINKING>Hmm.</THINKING>Go.<think>Or',
    '[THINK]Hmm.[/THINK]Go.</s>',
    '◁think▷Hmm.◁/think▷Go.',
    '<seed:think>Hmm.</seed:think>Go.<seed:eos>',
    '<think>Hmm.</think>\n<answer>\nGo.\n</answer>',
    '<|channel>thought\nShe wants a first step.<channel|>Go.<turn|>',
    '<|channel|>analysis<|message|>Hmm.<|end|><|start|>assistant<|channel|>final<|message|>Go.<|return|>',
    'analysisShe wants a step.assistantfinalGo.',
    '<|START_THINKING|>Hmm.<|END_THINKING|><|START_RESPONSE|>Go.<|END_RESPONSE|>',
    '<|begin_of_thought|>Hmm.<|end_of_thought|><|begin_of_solution|>Go.<|end_of_solution|>',
    '<|inner_prefix|>Hmm.<|inner_suffix|>Go.',
    'Here are my steps.\n[BEGIN FINAL RESPONSE]\nGo.\n[END FINAL RESPONSE]',
    '<|im_start|>assistant\nGo.<|im_end|>\n<|im_start|>user\nThanks.',
    '<|start_header_id|>assistant<|end_header_id|>\n\nGo.<|eot_id|>',
    '<start_of_turn>model\nGo.<end_of_turn>\n<start_of_turn>user\nOk',
    'Go.<｜end▁of▁sentence｜><｜User｜>More',
    'Go.\n[INST] more [/INST] No.',
  ])('leaves only the answer of %j', (raw) => expect(visible(raw)).toBe('Go.'));

  it.each([
    'Wrap the scratch work in a `<think>` tag. Then strip it.',
    'It ends at `</think>`, or at ``<|im_end|>``.',
    'Wrap it in <think> and </think>\nand strip it.',
    'ChatML ends a turn with <|im_end|> and no more.',
    '请用<think>标签。',
    'Ask for this form:\n<thinking>\nsteps\n</thinking>\nThen parse it.',
    'So:\n```\n<|im_start|>user\n<think>a</think>\n```\nDone.',
    'Still open:\n~~~xml\n</think>',
    'Half a span: `</think>',
    'It was <s>ten</s>',
    'In F#, f <| x |> g.',
  ])('leaves %j whole', (raw) => expect(visible(raw)).toBe(raw));

  it('says whether there was a thought, and whether the template opened it', () => {
    expect(withoutMarkers('<think>First I')).toEqual({ text: '', reasoned: true, beganInThought: false });
    expect(withoutMarkers('Hmm.</think>Go.')).toEqual({ text: 'Go.', reasoned: true, beganInThought: true });
    expect(withoutMarkers('Go.<|im_end|>')).toEqual({ text: 'Go.', reasoned: false, beganInThought: false });
  });
});
