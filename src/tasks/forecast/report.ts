export { default } from '../regression/report.ts';
