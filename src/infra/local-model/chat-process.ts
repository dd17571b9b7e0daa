import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { CoterieError, messageOf } from '../../domain/errors.js';
import type { Completion } from '../../ports/model.js';
import type { ChatRequest } from './chat.js';
import type { Bits } from './convert/quantise.js';
import { GRAPH_FILE } from './llama-config.js';
import { serve } from './serve.js';

const [model = '', folder = '', bits] = process.argv.slice(2);

serve<ChatRequest | 'prepare', Completion | undefined>(async (progress) => {
  // Before the download, so that missing packages are reported at once.
  const { loadChat } = await import('./chat.js');
  if (!existsSync(join(folder, GRAPH_FILE))) {
    const { convert } = await import('./convert/convert.js');
    await convert(model, folder, Number(bits) as Bits, progress);
  }
  const chat = await loadChat(folder).catch((error: unknown) => {
    throw new CoterieError(`It did not load (${messageOf(error)}). Delete ${folder} to have it fetched again.`);
  });
  const inTurn = pLimit(1);
  return async (request, signal) => (request === 'prepare' ? undefined : inTurn(chat, request, signal));
});
