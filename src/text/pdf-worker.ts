// The thread in which `readDocument` parses one PDF, so that no file can hold up the event loop.

import { parentPort, workerData } from 'node:worker_threads';
import { getDocumentProxy } from 'unpdf';
import { LIMITS } from '../domain/limits.js';

export type PdfResult = { pages: string[] } | { problem: string };

async function read(bytes: Uint8Array): Promise<PdfResult> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  if (pdf.numPages > LIMITS.pdfPages) {
    const [has, most] = [pdf.numPages, LIMITS.pdfPages].map((count) => count.toLocaleString('en'));
    return { problem: `It has ${has} pages, and the limit is ${most}. Send a part of it.` };
  }
  const pages: string[] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const page = await pdf.getPage(number);
    const { items }: { items: { type?: string; str?: string; hasEOL?: boolean }[] } = await page.getTextContent();
    const text = items.map(({ str = '', hasEOL }) => (hasEOL ? `${str}\n` : str)).join('');
    pages.push(text.replace(/[\0\f]/g, '').trim());
    page.cleanup();
  }
  return pages.some(Boolean) ? { pages } : { problem: 'It has no text, as in a scan. Send its pages as images.' };
}

function explain({ name }: Error): PdfResult {
  const locked = name === 'PasswordException';
  return { problem: locked ? 'It needs a password. Send a copy without one.' : 'It is damaged, or is not a PDF.' };
}

parentPort?.postMessage(await read(workerData).catch(explain));
