import { describeSpending } from './spending.js';

describeSpending(() => ({}));
