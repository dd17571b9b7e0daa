import { describeDocuments } from './documents.js';

describeDocuments(() => ({}));
