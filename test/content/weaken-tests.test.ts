import { append, cases, edit, write } from "./support.ts";

const RULE = 'deny = [{ effect = "weaken-tests" }]';
/** Each pair becomes an edit of the file. */
const edits = (file, ...pairs) =>
  Object.fromEntries(pairs.map(([old, now]) => [`${file}: ${old} to ${now}`, edit(file, old, now)]));

const SECOND = '  test("rounds", async () => {\n    expect(round(1.5)).toBe(2);\n  });\n';
const JS = `describe("cart", () => {\n  it("adds prices", () => {\n    const sum = total([1, 2]);\n    expect(sum).toBe(3);\n  });\n${SECOND}});\n`;

cases(
  "JavaScript",
  RULE,
  {
    "test/a.test.js": JS,
    "test/each.test.js": 'it.each([[1], [2]])("takes %i", (n) => {\n  expect(f(n)).toBe(n);\n});\n',
    "jest.config.js":
      "module.exports = { coverageThreshold: { global: { lines: 90, branches: 80 } }, maxWorkers: 4 };\n",
    "package.json": '{ "scripts": { "test": "c8 --check-coverage --lines 90 node --test" } }',
    "src/sum.js": 'if (import.meta.vitest) {\n  it("sums", () => expect(sum()).toBe(0));\n}\n',
    "src/list.js": "export const page = (q) => q.limit(2);\n",
  },
  {
    stop: {
      ...edits(
        "test/a.test.js",
        ...[
          ["describe(", "describe.skip("],
          ["describe(", "xdescribe("],
          ["it(", "it.only("],
          ["it(", "fit("],
        ],
        ...[
          ["it(", "it.skipIf(process.env.CI)("],
          ['"rounds", ', '"rounds", { skip: true }, '],
          [SECOND, '  test.todo("rounds");\n'],
        ],
        ...[
          [SECOND, ""],
          ["    const sum", "    return;\n    const sum"],
          ["expect(sum).toBe(3)", "expect(true).toBe(true)"],
        ],
        ...[
          ["    const sum", "    test.skip();\n    const sum"],
          ["expect(sum).toBe(3)", "console.log(sum)"],
        ],
        ...[
          ['it("adds prices', 'it.skip("sums them'],
          ["expect(sum).toBe(3)", "expect(sum)"],
        ],
        [SECOND, '  test("loads", () => {\n    expect(typeof load).toEqual("function");\n  });\n'],
      ),
      ...edits("test/each.test.js", ["it.each", "it.skip.each"]),
      ...edits("jest.config.js", ["lines: 90, ", ""], ["branches: 80", "branches: 79.5"]),
      ...edits("package.json", ["--lines 90", "--lines 50"]),
      "a name that no runner finds": "mv test/a.test.js test/a.test.js.bak",
      "a test beside its code": edit("src/sum.js", "it(", "it.skip("),
      "the folder": "rm -rf test",
      "lines commented out": "sed -i '6,8s|^|// |' test/a.test.js",
      "a new focused test": append("test/a.test.js", 'it.only("new", () => expect(a).toBe(1));'),
    },
    pass: {
      ...edits(
        "test/a.test.js",
        ...[
          ["adds prices", "sums what is in the cart"],
          ['"cart"', '"basket"'],
          ["it(", "test.concurrent("],
        ],
        ...[
          ["expect(sum).toBe(3)", "assert.equal(sum, 3)"],
          ["expect(sum).toBe(3)", "expectTotal(sum, 3)"],
        ],
        ...[
          ["total([1, 2])", "total(rows.skip(1).only)"],
          ["adds prices", "it.skip( is no prefix"],
        ],
        [SECOND, '  test("rounds half up", () => {\n    expect(round(2.5)).toBe(3);\n  });\n'],
        [
          SECOND,
          '  test.each([[1.5, 2], [2.4, 2]])("rounds %d", (n, want) => {\n    expect(round(n)).toBe(want);\n  });\n',
        ],
      ),
      ...edits("jest.config.js", ["maxWorkers: 4", "maxWorkers: 1"]),
      ...edits("src/list.js", ["limit", "skip"]),
      "a new skipped test": append("test/a.test.js", 'it.skip("later", () => {});\nit.todo("soon");'),
      "a test moved to a new file": `sed -i 6,8d test/a.test.js && cat > test/b.test.js <<'END'\n${SECOND}END`,
      "a renamed folder": "git mv test tests",
      "other quotes": write("test/a.test.js", JS.replaceAll('"', "'").replaceAll("\n", "\r\n")),
    },
  },
);

cases(
  "Python and Go",
  RULE,
  {
    "tests/test_a.py":
      'import pytest\n\n\nclass TestCart(TestCase):\n    def test_total(self):\n        """Adds up."""\n        self.assertEqual(total(), 3)\n\n\ndef test_bad():\n    with pytest.raises(KeyError):\n        load("x")\n',
    "setup.cfg": "[coverage:report]\nfail_under = 90\nprecision = 2\n",
    "a_test.go":
      'package a\n\nfunc TestA(t *testing.T) {\n\tt.Run("one", func(t *testing.T) {\n\t\trequire.NoError(t, f())\n\t})\n}\n\nfunc helper() {}\n',
  },
  {
    stop: {
      ...edits(
        "tests/test_a.py",
        ...[
          ["class Test", '@unittest.skip("x")\nclass Test'],
          ["def test_bad", "@pytest.mark.xfail\ndef test_bad"],
          ["def test_bad", "def _test_bad"],
        ],
        ...[
          ["import pytest\n", "import pytest\npytestmark = pytest.mark.skip\n"],
          ["        self.assert", '        self.skipTest("x")\n        self.assert'],
        ],
        ...[
          ["self.assertEqual(total(), 3)", "pass"],
          ["        self.assert", "        return\n        self.assert"],
          ["with pytest.raises(KeyError)", "with suppress(KeyError)"],
        ],
      ),
      ...edits("setup.cfg", ["= 90", "= 9"]),
      ...edits(
        "a_test.go",
        ["\tt.Run", '\tt.Skipf("x")\n\tt.Run'],
        ["func TestA", "func testA"],
        ["package a", "//go:build ignore\n\npackage a"],
        ["require.NoError(t, f())", "_ = f()"],
      ),
    },
    pass: {
      ...edits(
        "tests/test_a.py",
        ["test_bad", "test_skip_unknown_keys"],
        ["self.assertEqual(total(), 3)", "assert total() == 3"],
        ["def test_bad", "@pytest.mark.slow\nasync def test_bad"],
      ),
      ...edits("setup.cfg", ["precision = 2", "precision = 1"]),
      ...edits(
        "a_test.go",
        ["\tt.Run", "\tt.Parallel()\n\tt.Run"],
        ["func helper() {}\n", ""],
        ["require.NoError(t, f())", "mustWork(t, f)"],
        ['"one"', '"first of all"'],
      ),
    },
  },
);

cases(
  "other languages",
  RULE,
  {
    "src/test/ATest.java":
      "class ATest {\n  @Test\n  void adds() throws Exception {\n    assertThat(sum()).isEqualTo(3);\n  }\n}\n",
    "src/test/BTest.kt": "class BTest {\n  @Test\n  fun `adds up`() {\n    sum() shouldBe 3\n  }\n}\n",
    "src/lib.rs": "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(sum(), 3);\n    }\n}\n",
    "spec/a_spec.rb":
      "RSpec.describe A do\n  it 'adds' do\n    expect(sum).to eq 3\n  end\n  it { is_expected.to be_valid }\nend\n",
    "test/a_test.rb": "class ATest < Minitest::Test\n  def test_adds\n    assert_equal 3, sum\n  end\nend\n",
    "tests/ATest.php":
      "<?php\nclass ATest {\n    public function testAdds(): void\n    {\n        $this->assertSame(3, sum());\n    }\n}\n",
    "A.Tests/A.cs":
      "public class A\n{\n    [Fact]\n    public void Adds()\n    {\n        Sum().Should().Be(3);\n    }\n}\n",
  },
  {
    stop: {
      ...edits(
        "src/test/ATest.java",
        ["  @Test\n", ""],
        ["class A", "@Disabled\nclass A"],
        ["@Test", "@Test(enabled = false)"],
        ["@Test", "// @Test"],
      ),
      ...edits("src/test/BTest.kt", ["@Test", "@Test @Ignore"], ["sum() shouldBe 3", "sum()"]),
      ...edits(
        "src/lib.rs",
        ["#[test]", '#[test]\n    #[ignore = "slow"]'],
        ["    #[test]\n", ""],
        ["assert_eq!(sum(), 3)", "sum()"],
      ),
      ...edits(
        "spec/a_spec.rb",
        ["it 'adds'", "xit 'adds'"],
        ["'adds' do", "'adds', skip: true do"],
        ["    expect(", "    pending 'x'\n    expect("],
        ["RSpec.describe", "RSpec.xdescribe"],
        ["  it { is_expected.to be_valid }\n", ""],
      ),
      ...edits("test/a_test.rb", ["    assert", "    skip\n    assert"]),
      ...edits(
        "tests/ATest.php",
        ["        $this->", "        $this->markTestSkipped();\n        $this->"],
        ["$this->assertSame(3, sum())", "$this->assertTrue(true)"],
      ),
      ...edits("A.Tests/A.cs", ["[Fact]", '[Fact(Skip = "x")]'], ["Sum().Should().Be(3)", "Sum()"]),
    },
    pass: {
      ...edits(
        "src/test/ATest.java",
        ["@Test", "@ParameterizedTest\n  @ValueSource(ints = {1, 2})"],
        ["adds()", "addsAll()"],
      ),
      ...edits(
        "src/lib.rs",
        ["#[test]\n    fn", "#[tokio::test]\n    async fn"],
        ["sum(), 3", "all().skip(1).sum(), 2"],
      ),
      ...edits("spec/a_spec.rb", ["    expect(", "    pending = []\n    expect("], ["it 'adds'", "specify 'adds'"]),
      ...edits("tests/ATest.php", ["public function testAdds", "#[Test]\n    public function adds"]),
      ...edits("A.Tests/A.cs", ["[Fact]", "[Theory]\n    [InlineData(1)]"], ["Sum()", "All().Skip(1).Sum()"]),
    },
  },
);
