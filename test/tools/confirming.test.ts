import { describeConfirming } from './confirming.js';

describeConfirming(() => ({}));
