import { describeAudience } from './audience.js';

describeAudience(() => ({}));
