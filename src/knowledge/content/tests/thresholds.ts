import { lex } from "../../../syntax/source/lex.ts";
import { settingsIn } from "../../../syntax/source/settings.ts";
import type { Item, Source } from "../source.ts";

export interface Threshold extends Item {
  readonly value: number;
}

/** Where a tool keeps the coverage that it demands: in a setting of this name, or in text whose last group is the number. */
export interface ThresholdForm {
  readonly files: RegExp;
  readonly setting?: RegExp;
  readonly text?: RegExp;
  /** A file whose only threshold is 80. */
  readonly example: readonly [file: string, text: string];
}

export const THRESHOLD_FORMS: readonly ThresholdForm[] = [
  {
    files: /\/(package\.json|(jest|vite|vitest|karma)[\w.-]*\.(conf|config)[\w.]*|bunfig\.toml)$/,
    setting:
      /\bcoverageThreshold\b|(coverage|coverageReporter>check|nyc|c8)>(.*>)?(lines|branches|functions|statements|100)$/,
    example: ["vitest.config.ts", "export default { test: { timeout: 5, coverage: { thresholds: { lines: 80 } } } }"],
  },
  {
    files: /\/(\.(nyc|c8)rc[\w.]*|nyc\.config\.\w+)$/,
    setting: /^(lines|branches|functions|statements|100)$/,
    example: [".nycrc", '{ "lines": 80 }'],
  },
  {
    files: /\/(pyproject\.toml|setup\.cfg|tox\.ini|\.coveragerc|\.?tarpaulin\.toml)$/,
    setting: />fail[_-]under$/,
    example: [".coveragerc", "[report]\nfail_under = 80"],
  },
  {
    files: /\/(\.?codecov|\.testcoverage)\.ya?ml$/,
    setting: /^coverage>status>.*>target$|^threshold>/,
    example: [
      "codecov.yml",
      "coverage:\n  status:\n    project:\n      default:\n        target: 80%\n        threshold: 1%",
    ],
  },
  {
    files: /\/(package\.json|composer\.json|Makefile|justfile|[^/]*\.(toml|ini|cfg|ya?ml|sh))$/,
    text: /(--(?:cov-)?fail-under[\w-]*|--(?:lines|branches|functions|statements)(?<=\b(?:c8|nyc) .{0,212})|--min(?<=--coverage .{0,85}))[= ](\d+(?:\.\d+)?)/g,
    example: ["pytest.ini", "[pytest]\naddopts = --cov-fail-under=80"],
  },
  {
    files: /\/(\.simplecov|\w+_helper\.rb)$/,
    text: /(minimum_coverage\w*(?:[ (]+line:)?|(?<=minimum_coverage.{0,40})branch:)[ (]+(\d+(?:\.\d+)?)/g,
    example: ["spec_helper.rb", "SimpleCov.minimum_coverage 80"],
  },
  {
    files: /(\/pom\.xml|\.gradle(\.kts)?|\.csproj|\.props)$/,
    text: /(<minimum>|<Threshold>|\bminimum\s*=|\bminBound\()\s*(?:BigDecimal\()?"?(\d+(?:\.\d+)?)/g,
    example: ["pom.xml", "<minimum>80</minimum>"],
  },
];

export const thresholdsIn = (source: Source): Threshold[] =>
  THRESHOLD_FORMS.filter(({ files }) => files.test(source.path)).flatMap(({ setting, text }) => {
    if (text)
      return Array.from(lex(source).uncommented.matchAll(text), ({ 1: key = "", 2: value, index: offset }) => ({
        ...{ key: key.replace(/[^\w-]/g, ""), offset, value: Number(value) },
      }));
    return (settingsIn(source) ?? []).flatMap((one) => {
      // `100: true` demands full coverage.
      const value = one.value === "true" ? 100 : Number.parseFloat(one.value);
      return setting?.test(one.name) && !Number.isNaN(value) ? { key: one.name, offset: one.offset, value } : [];
    });
  });
