// Python and R with the reference libraries, from conda-forge unless an environment variable gives their paths.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { resolveFromRoot } from './paths.ts';

const languages = {
  python: {
    variable: 'HOLDOUT_PYTHON',
    program: process.platform === 'win32' ? 'python.exe' : 'bin/python',
    packages: [
      'python=3.12',
      'scikit-learn',
      'scipy',
      'statsmodels',
      'mlxtend',
      'lifelines',
      'scikit-survival',
      'utilsforecast',
      'polars',
      'python-duckdb',
      'sqlglot',
      'ruff',
      'mypy',
      'pytest',
      'pip',
      'setuptools',
      'pandas',
      'pyarrow',
      'openpyxl',
      'requests',
      'nbconvert',
      'ipykernel',
    ],
  },
  r: {
    variable: 'HOLDOUT_RSCRIPT',
    program: process.platform === 'win32' ? 'Scripts/Rscript.exe' : 'bin/Rscript',
    packages: ['r-base', 'r-proc', 'r-irr', 'r-jsonlite', 'r-httr2'],
  },
  // Only for the tests of SQL on Spark, which also needs Java 17.
  spark: {
    variable: 'HOLDOUT_PYSPARK',
    program: process.platform === 'win32' ? 'python.exe' : 'bin/python',
    packages: ['python=3.12', 'pyspark', 'pandas', 'pyarrow'],
  },
  // Only for the tests of SQL on Trino. The package includes a Java runtime.
  trino: { variable: 'HOLDOUT_TRINO_JAVA', program: 'bin/java', packages: ['trino-server'] },
  // Only for test/reference/battles.R. BradleyTerry2 is not built for a newer R.
  bradleyTerry: {
    variable: 'HOLDOUT_RSCRIPT_43',
    program: process.platform === 'win32' ? 'Scripts/Rscript.exe' : 'bin/Rscript',
    packages: ['r-base=4.3', 'r-bradleyterry2', 'r-jsonlite'],
  },
};

export type Language = 'python' | 'r';

/** The path of the interpreter, installed under .tools on first use. */
export function resolveInterpreter(language: keyof typeof languages): string {
  const { variable, program, packages } = languages[language];
  const override = process.env[variable];
  if (override) return override;
  const prefix = resolveFromRoot(`.tools/${language}`);
  const path = join(prefix, program);
  if (existsSync(path)) return path;
  console.error(`Installing ${packages.join(', ')} into ${prefix}`);
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', ...packages];
  if (spawnSync('micromamba', args, { stdio: ['ignore', 'ignore', 'inherit'] }).status === 0) return path;
  throw new Error(`Install micromamba, or set ${variable} to an interpreter that has ${packages.slice(1).join(', ')}.`);
}
