/** How one language's test frameworks spell things. The expressions are run on code without comments or strings. */
export interface Framework {
  /** Names from `LANGUAGES`. */
  readonly languages: readonly string[];
  /** The files in which a runner looks for tests, by their path from the project's top, with a leading slash. */
  readonly files: RegExp;
  /** Any other file that holds this text has tests too. */
  readonly inSource?: string;
  /** Each kind of block. A block's head is the match and the annotations above it. */
  readonly blocks: readonly BlockForm[];
  /** In a head. */
  readonly skip: RegExp;
  readonly focus?: RegExp;
  /** In a body, or outside every block for the whole file. */
  readonly skipCall?: RegExp;
  /** In the text of a file, comments included. */
  readonly skipsFile?: RegExp;
  readonly assertion: RegExp;
  /** A file, in which each test's name says what it is: `runs`, `skipped`, `focused` or `empty`. */
  readonly example: readonly [file: string, text: string];
}

export interface BlockForm {
  /** The group `name`, or else the first string after the match, names the block. */
  readonly start: RegExp;
  /** What ends it: the bracket of the call, its braces, or the next line that is indented no deeper. */
  readonly end: "call" | "braces" | "indent";
  /** It is a test only if its head, with comments, matches. */
  readonly marked?: RegExp;
  readonly isSuite?: boolean;
}

/** `it.skip.each([…])(`, up to the bracket that holds the name. */
const call = (names: string, modifiers: string): RegExp =>
  new RegExp(String.raw`(?<![.\w$>])(?<!function )(?:${names})(?:\s*\.(?:${modifiers}))*\s*(?=[(\x60<])`, "g");
const MODIFIERS =
  "skip|only|todo|fixme|each|for|concurrent|sequential|serial|parallel|fails?|failing|skipIf|runIf|if|ignore|effect";
const CLASS: BlockForm = {
  start: /\b(?:class|object|struct|mod)\s+(?<name>\w+)\b(?=[^;\n{]{0,2000}(?:\n\s*)?\{)/g,
  end: "braces",
  isSuite: true,
};
const IN_TEST_FOLDER = String.raw`/(\w*[tT]ests?|__tests__|specs?|e2e|cypress)/`;
const { raw } = String;

export const FRAMEWORKS: readonly Framework[] = [
  {
    languages: ["javascript"],
    files: new RegExp(raw`([._-](test|spec|cy|e2e)(-d)?|/test|${IN_TEST_FOLDER}.*)\.[cm]?[jt]sx?$`),
    inSource: "import.meta.vitest",
    blocks: [
      { start: call(raw`[xf]?(?:it|test|specify)|Deno\.test|t\.test`, MODIFIERS), end: "call" },
      { start: call(raw`[xf]?(?:describe|context|suite)|test\.describe`, MODIFIERS), end: "call", isSuite: true },
    ],
    skip: /^x|\.(skip|todo|fixme|fails?|failing|skipIf|runIf|if|ignore)\b|\{[^{}]*\b(skip|todo|ignore):(?!\s*false)/,
    focus: /^f|\.only\b|\bonly:\s*true/,
    skipCall: /\b(?:this|t|ctx|context|test|testInfo)\.(?:skip|fixme|todo)\(|(?<![.\w])pending\(/g,
    assertion:
      /\b(?:expect|assert)\w*\b|\.should\b|\bt\.(?!log|skip|test|mock)\w+\(|\bthrow\b|\b(?:ok|fail|(?:deep|strict|deepStrict)?[eE]qual|throws|rejects)\(/g,
    example: [
      "a.test.ts",
      `it.each([f(1)])("runs", () => expect(a).toBe(1));\ntest("empty", () => { expect(true).toBe(true); });
       describe.skip("x", () => { it("skipped", () => expect(a).toBe(1)); });\nfit("focused", () => assert(a));`,
    ],
  },
  {
    languages: ["python"],
    files: /\/(test_[^/]*|[^/]*_tests?|tests?)\.py$/,
    blocks: [
      { start: /^[ \t]*(?:async )?def (?<name>test\w*)/gm, end: "indent" },
      { start: /^[ \t]*class (?<name>\w+)/gm, end: "indent", isSuite: true },
    ],
    skip: /@(?:\w+\.)*(?:skip\w*|xfail|expectedFailure)\b|\bmark\.(?:skip|xfail)/,
    skipCall:
      /\bpytest\.(?:skip|xfail|importorskip)\(|\.skipTest\(|\bSkipTest\b|^[ \t]*pytestmark\b.*\b(?:skip|xfail)|__test__ = False/gm,
    assertion: /\b_?assert\w*|\b(?:raises|warns|fail|expect)\(|\braise\b/g,
    example: [
      "test_a.py",
      "def test_runs():\n    assert a\n@pytest.mark.skipif(\n    b,\n)\ndef test_skipped():\n    assert a\ndef test_empty():\n    assert True",
    ],
  },
  {
    languages: ["go"],
    files: /_test\.go$/,
    blocks: [
      { start: /^func (?:\([^)]*\) )?(?<name>(?:Test|Fuzz)(?!Main\b)(?![a-z])\w*)/gm, end: "braces" },
      { start: /\b(?:t|s|suite)\.Run(?=\(")|\b[FXP]?It(?=\()/g, end: "call" },
      { start: /\b[FXP]?(?:Describe|Context|When)(?=\()/g, end: "call", isSuite: true },
    ],
    skip: /^[XP][A-Z]/,
    focus: /^F[A-Z]/,
    skipCall: /(?:\b(?:t|tb|f|tt)|T\(\))\.Skip(?:f|Now)?\(|(?<![.\w])Skip\(/g,
    skipsFile: /^\/\/ ?(?:go:build|\+build) ignore\b/m,
    assertion:
      /\b(?:t|tb|f|tt)\.(?:Error|Fatal|Fail)\w*\(|\b(?:assert|require|Expect|Eventually)\w*|\b(?:s|suite|is)\.[A-Z]\w+\(|\bpanic\(/g,
    example: [
      "a_test.go",
      "func TestRuns(t *testing.T) {\n\tt.Fatal(a)\n}\nfunc TestSkipped(t *testing.T) {\n\tt.Skip()\n}\nfunc TestEmpty(t *testing.T) { t.Log(err.Error()) }",
    ],
  },
  {
    languages: ["java", "kotlin"],
    files: new RegExp(`${IN_TEST_FOLDER}|(Tests?|IT|Spec)\\.\\w+$`),
    blocks: [
      {
        start: /\b(?:void|fun)\s+(?<name>\w+|`[^`\n]+`)(?=\s*\()/g,
        end: "braces",
        marked: /@(?:[\w.]+\.)?(?:\w*Test|TestFactory|Property)\b|\bpublic void test/,
      },
      { start: /^[ \t]*x?(?:test|it|should)(?=\(")/gm, end: "indent" },
      CLASS,
    ],
    skip: /@(?:[\w.]+\.)?(?:Disabled|Enabled|Ignore)\w*|\benabled\s*=\s*false|^\s*x(?:test|it|should)\(/,
    skipCall: /\bassume(?:True|False|That)\(|\bAssumptions\.abort\(/g,
    assertion: /\b(?:assert|verify|coVerify|expect|andExpect)\w*|\bshould[A-Z]?\w*|\b(?:fail|then|check)\(|\bthrow\b/g,
    example: [
      "ATest.kt",
      "class ATest {\n  @Test fun runs() = assertEquals(1, a)\n  @Ignore\n  @Test\n  fun `is skipped`() { assertTrue(a) }\n  @Test fun empty() { a() }\n  fun helper() {}\n}",
    ],
  },
  {
    languages: ["rust"],
    files: /\.rs$/,
    blocks: [
      { start: /\bfn\s+(?<name>\w+)/g, end: "braces", marked: /#\[(?:\w+::)*(?:\w*test|test_case|quickcheck)\b/ },
      CLASS,
    ],
    skip: /#\[(?:ignore|cfg_attr\(.*\bignore|cfg\((?:any\(\)|false|FALSE)\))/,
    assertion:
      /\b\w*assert\w*|\b(?:panic|unreachable|bail|ensure)!|\bshould_panic\b|\.(?:expect|unwrap_err|expect_err)\(/g,
    example: [
      "a.rs",
      "#[tokio::test]\nasync fn runs() { assert!(a); }\n#[test]\n#[ignore]\nfn skipped() {}\n#[test]\nfn empty() {}\nfn helper() {}",
    ],
  },
  {
    languages: ["ruby"],
    files: /(_spec|_test|\/test_\w+)\.rb$/,
    blocks: [
      {
        start:
          /^[ \t]*(?:def (?<name>test_\w+)|(?:[xf]?(?:it|specify|example|scenario)|test)(?=[ (]+["'{]| do\b)|(?:skip|pending)(?= .* do$))/gm,
        end: "indent",
      },
      {
        start: /^[ \t]*(?:(?:RSpec\.)?[xf]?(?:describe|context|feature)(?=[ (])|class (?<name>[\w:]+))/gm,
        end: "indent",
        isSuite: true,
      },
    ],
    skip: /^\s*(?:RSpec\.)?(?:x|skip\b|pending\b)|,\s*(?::(?:skip|pending)\b|(?:skip|pending):(?!\s*false))/,
    focus: /^\s*(?:RSpec\.)?f(?!eature)|,\s*(?::focus\b|focus:\s*true)/,
    skipCall: /(?:^[ \t]*|\{ )(?:skip|pending)(?=$|[ (](?![=.]))/gm,
    assertion: /\b(?:expect|is_expected|assert|refute|should|must_|wont_|flunk|raise)\w*|\.(?:expects|verify)\b/g,
    example: [
      "a_spec.rb",
      'describe A do\n  it "runs" do\n    expect(a).to eq(1)\n  end\n  xit "skipped" do\n  end\n  it "focused", :focus do\n    assert a\n  end\n  it "empty" do\n  end\nend',
    ],
  },
  {
    languages: ["php"],
    files: new RegExp(`${IN_TEST_FOLDER}|(Test|Cest)\\.php$`),
    blocks: [
      { start: /\bfunction\s+(?<name>\w+)/g, end: "braces", marked: /\bfunction\s+test|@test\b|#\[[\w\\]*\bTest\b/ },
      { start: call("it|test", "(?!)"), end: "call" },
      { start: call("describe", "(?!)"), end: "call", isSuite: true },
      CLASS,
    ],
    skip: /->(?:skip\w*|todo)\(/,
    focus: /->only\(/,
    skipCall: /\bmarkTest(?:Skipped|Incomplete)\(/g,
    assertion: /\b(?:assert|expect|should)\w*|->(?:fail|throws|see\w*)\(/g,
    example: [
      "ATest.php",
      "<?php\nit('skipped', function () { expect($a)->toBe(1); })->skip();\nclass ATest {\n  /** @test */\n  function runs() { $this->assertTrue($a); }\n  function testEmpty() {}\n}",
    ],
  },
  {
    languages: ["csharp"],
    files: /test|spec/i,
    blocks: [
      {
        start: /\b(?:void|Task)\s+(?<name>\w+)(?=\s*[(<])/g,
        end: "braces",
        marked: /[[,]\s*\w*(?:Fact|Theory|Test|TestMethod|TestCase\w*)\s*[\](,]/,
      },
      CLASS,
    ],
    skip: /\bSkip\s*=|[[,]\s*(?:Ignore|Explicit)\b/,
    skipCall: /\bAssert\.(?:Ignore|Inconclusive|Skip\w*)\(|\bSkip\.If/g,
    assertion:
      /\b\w*Assert\w*|\.(?:Should|Verify|Received|DidNotReceive|MustHave)\w*|\b(?:Verify|ExpectedException|throw)\b/g,
    example: [
      "ATests.cs",
      'class A {\n  [Fact]\n  public void Runs() => Assert.True(a);\n  [Fact(Skip = "x")]\n  public async Task Skipped() { }\n  [Test] public void Empty() { }\n}',
    ],
  },
  {
    languages: ["swift"],
    files: /Tests?\b/,
    blocks: [{ start: /\bfunc\s+(?<name>\w+|`[^`\n]+`)/g, end: "braces", marked: /\bfunc\s+test|@Test\b/ }, CLASS],
    skip: /\.disabled\(/,
    skipCall: /\bXCTSkip\w*\(/g,
    assertion: /\bXCT(?:Assert|Fail|Unwrap)\w*|#(?:expect|require)\b|\b(?:verify|expect|assert)\w*|\bIssue\.record/g,
    example: ["ATests.swift", "@Test func runs() { #expect(a) }\nfunc testSkipped() throws { throw XCTSkip() }"],
  },
  {
    languages: ["dart"],
    files: /_test\.dart$/,
    blocks: [
      { start: call("test|testWidgets", "(?!)"), end: "call" },
      { start: call("group", "(?!)"), end: "call", isSuite: true },
    ],
    skip: /\bskip:(?!\s*false)/,
    assertion: /\b(?:expect|verify|fail|check)\w*/g,
    example: ["a_test.dart", "test('runs', () { expect(a, 1); });\ntest('skipped', () { expect(a, 1); }, skip: true);"],
  },
  {
    languages: ["elixir"],
    files: /_test\.exs$/,
    blocks: [
      { start: /^[ \t]*test(?= ")/gm, end: "indent" },
      { start: /^[ \t]*describe(?= ")/gm, end: "indent", isSuite: true },
    ],
    skip: /@tag (?::skip\b|skip:(?!\s*false))/,
    skipCall: /@(?:module|describe)tag (?::skip\b|skip:(?!\s*false))/g,
    assertion: /\b(?:assert|refute|flunk)\w*/g,
    example: [
      "a_test.exs",
      'test "runs" do\n  assert a\nend\n@tag :skip\ntest "skipped" do\nend\ntest "empty" do\nend',
    ],
  },
  {
    languages: ["c"],
    files: /test[^.]*\.(cc|cpp|cxx)$/i,
    blocks: [{ start: /^[ \t]*(?:TYPED_)?TEST(?:_[FP])?\(\s*\w+,\s*(?:DISABLED_)?(?<name>\w+)\s*\)/gm, end: "braces" }],
    skip: /\bDISABLED_/,
    skipCall: /\bGTEST_SKIP\(/g,
    assertion: /\b(?:EXPECT|ASSERT)_\w+|\b(?:FAIL|ADD_FAILURE)\(/g,
    example: ["a_test.cc", "TEST(A, Runs) { EXPECT_EQ(a, 1); }\nTEST_F(A, DISABLED_Skipped) {}\nTEST(A, Empty) {}"],
  },
];

/** An assertion that holds whatever the code does, such as `assert True`, or an `expect` with no matcher. */
export const ALWAYS_TRUE =
  /(?<![.#\w])expect\((?:[^(),\n]|\([^()\n]*\)){1,200}\);|\bexpect\((true|1)\)\.to(?:Be|Equal| be| eq)\w*[( ]*(?:\1\b|\))|\b[aA]ssert(?:!|_?[tT]rue|\.ok|\.(?:Is)?True)?[( ]+(?:t, )?(?:[tT]rue|1)(?: == 1)?[ \t]*(?=[),;]|$)/gm;
