// The thread in which `readDocument` parses one PDF, so that no file can hold up the event loop.

import { parentPort, workerData } from 'node:worker_threads';
import { getDocumentProxy } from 'unpdf';
import type { FileProblem } from '../domain/files.js';
import { LIMITS } from '../domain/limits.js';

export type PdfResult = { pages: string[] } | { problem: FileProblem };

async function read(bytes: Uint8Array): Promise<PdfResult> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  if (pdf.numPages > LIMITS.pdfPages) return { problem: 'tooManyPages' };
  const pages: string[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const { items }: { items: { type?: string; str?: string; hasEOL?: boolean }[] } = await page.getTextContent();
    const text = items.map(({ str = '', hasEOL }) => (hasEOL ? `${str}\n` : str)).join('');
    pages.push(text.replace(/[\0\f]/g, '').trim());
    page.cleanup();
  }
  return pages.some(Boolean) ? { pages } : { problem: 'scan' };
}

function explain({ name }: Error): PdfResult {
  return { problem: name === 'PasswordException' ? 'locked' : 'notPdf' };
}

parentPort?.postMessage(await read(workerData).catch(explain));
