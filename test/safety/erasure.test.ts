import { describeErasure } from './erasure.js';

describeErasure(() => ({}));
