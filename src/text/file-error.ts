import { UsageError } from '../domain/errors.js';
import type { FileProblem } from '../domain/files.js';
import { LIMITS } from '../domain/limits.js';
import { inEnglish, type Translate } from './messages.js';

/** The cause and the remedy, in sentences that call the file "it". */
export function explainProblem(problem: FileProblem, t: Translate = inEnglish): string {
  return t(`files.${problem}`, {
    megabytes: LIMITS.fileBytes / 1024 / 1024,
    pages: LIMITS.pdfPages,
    megapixels: LIMITS.imagePixels / 1e6,
    images: LIMITS.images,
    documents: LIMITS.documents,
  });
}

export class FileError extends UsageError {
  constructor(readonly problem: FileProblem) {
    super(explainProblem(problem));
  }
}
