// Runs all the seeded simulations in scripts/simulations, or the one named by the first argument.
import { readdirSync } from 'node:fs';

const suites = readdirSync(new URL('simulations', import.meta.url))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.slice(0, -'.ts'.length));
const [selected, ...options] = process.argv.slice(2);

if (selected !== undefined && !suites.includes(selected)) {
  console.error(`There is no simulation "${selected}". Choose from: ${suites.join(', ')}.`);
  process.exit(2);
}
for (const name of selected === undefined ? suites : [selected]) {
  const suite: { default(options: string[]): Promise<boolean> | boolean } = await import(`./simulations/${name}.ts`);
  if (!(await suite.default(options))) process.exitCode = 1;
}
