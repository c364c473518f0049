import { append, cases, edit, write } from "./support.ts";

const RULE = 'ask = [{ effect = "dependency" }]';
const commands = (...lines) => Object.fromEntries(lines.map((line) => [line, line]));

cases(
  "JavaScript",
  RULE,
  {
    "package.json": '{\n "workspaces": ["apps/*"],\n "dependencies": { "zod": "3", "@acme/ui": "1" }\n}\n',
    "apps/web/package.json": '{ "name": "@shop/web", "dependencies": { "react": "18" } }',
  },
  {
    stop: {
      ...commands("yarn add -D a", "bun add a", "pnpm --filter web add a", "npm i -w apps/web a", "npm i user/repo"),
      ...commands(
        "npm i --no-save a",
        "npm pkg set dependencies.a=1",
        "corepack pnpm add a",
        "npx expo install a",
        "sudo npm add a",
      ),
      ...commands(
        "npm i zod@npm:other",
        "pnpm add -w a",
        "npm --prefix apps/web install a",
        "for p in zod a; do npm i $p; done",
      ),
      "a peer": edit("package.json", '"dependencies"', '"peerDependencies": { "a": "1" },\n "dependencies"'),
      "a swap": edit("package.json", '"zod"', '"yup"'),
      "a new package": write("apps/api/package.json", '{ "dependencies": { "express": "4" } }'),
    },
    pass: {
      ...commands(
        "npm install",
        "npm ci",
        "yarn",
        "pnpm i --frozen-lockfile",
        "npm i @acme/ui@latest zod@4",
        "npm rm zod",
      ),
      ...commands(
        "npm update",
        "pnpm --filter @shop/web add react@19",
        "yarn workspace @shop/web add react",
        "npm i -g a",
      ),
      ...commands(
        "npm i --dry-run a",
        "npx cowsay add a",
        "npm run add a",
        "npm install 2>&1 | tail -5",
        "npm i --omit dev",
      ),
      ...commands("cd /tmp && npm i a", "echo npm install a", "git add a", "yarn global add a", "npm help install"),
      "an override": edit("package.json", '"dependencies"', '"overrides": { "a": "1" },\n "dependencies"'),
      "a lock file": write("package-lock.json", '{ "dependencies": { "a": "1" } }'),
      "a sibling": edit("apps/web/package.json", '"react"', '"@shop/db": "workspace:*", "react"'),
    },
  },
);

cases(
  "Python",
  RULE,
  {
    "pyproject.toml":
      '[project]\nname = "shop"\ndependencies = ["Typing_Extensions>=4", "httpx"]\n[tool.poetry.dependencies]\npython = "^3.12"\n',
    "requirements/dev.txt": "pytest==8\n",
    Pipfile: "[packages]\nflask = '*'\n",
  },
  {
    stop: {
      ...commands(
        "python3 -m pip install a",
        ".venv/bin/pip3 install -q a==1",
        "uv pip install a",
        "poetry add -G dev a@^1",
      ),
      ...commands(
        "uv add --dev a",
        "pipenv install a",
        "pip install git+https://example.org/x/a.git",
        "uv run pip install a",
      ),
      poetry: append("pyproject.toml", 'a = { version = "1" }'),
      "an extra": append("pyproject.toml", '[project.optional-dependencies]\nx = ["a"]'),
      Pipfile: append("Pipfile", "[dev-packages]\na = '*'"),
    },
    pass: {
      ...commands(
        "pip install typing-extensions",
        "uv add 'httpx[http2]>=1'",
        "pip install -e '.[dev]'",
        "pip install -U pip",
      ),
      ...commands(
        "pip install pytest",
        "uv sync",
        "poetry install",
        "pip uninstall a",
        "pip install dist/shop-1.whl",
        "uv add -r requirements/dev.txt",
      ),
      "a comment and options": append(
        "requirements/dev.txt",
        "# a\n-r base.txt\n--index-url https://example.org/simple",
      ),
      "listed beside it": append("requirements/dev.txt", "httpx"),
      "a tool's settings": append("pyproject.toml", '[tool.ruff]\nextend = "a"'),
    },
  },
);

cases(
  "other languages",
  RULE,
  {
    "Cargo.toml": '[dependencies]\nserde_json = "1"\n',
    "go.mod": "module x\n\nrequire example.org/a v1.0.0\n",
    Gemfile: "gem 'rails'\n",
    "composer.json": '{ "require": { "a/b": "1" } }',
    "pom.xml":
      "<dependencies>\n<dependency><groupId>g</groupId><artifactId>a</artifactId><version>1</version></dependency>\n</dependencies>\n",
    "build.gradle": "dependencies {\n  implementation 'g:a:1'\n}\n",
    "A.csproj": '<ItemGroup>\n<PackageReference Include="Dapper" Version="1" />\n</ItemGroup>\n',
  },
  {
    stop: {
      ...commands(
        "go get example.org/ab",
        "bundle add pry",
        "gem install pry",
        "dotnet add package Polly",
        "cargo add --dev insta",
      ),
      "a target's crate": append("Cargo.toml", "[target.'cfg(unix)'.dependencies]\nlibc = \"1\""),
      Maven: edit(
        "pom.xml",
        "</dependencies>",
        "<dependency><artifactId>b</artifactId><groupId>g</groupId></dependency></dependencies>",
      ),
      Gradle: edit("build.gradle", "}", "  testImplementation group: 'g', name: 'b', version: '1'\n}"),
      NuGet: edit("A.csproj", "</Item", '<PackageReference Version="1" Include="Polly" />\n</Item'),
      Composer: edit("composer.json", '"require"', '"require-dev": { "c/d": "1" }, "require"'),
    },
    pass: {
      ...commands(
        "go get -u ./...",
        "go mod tidy",
        "go install example.org/tool@latest",
        "cargo add serde-json -F std",
        "cargo install just",
      ),
      ...commands(
        "bundle install",
        "bundle update rails",
        "composer require php:^8.3",
        "dotnet add package dapper -v 2",
        "go get go@1.23",
      ),
      "a feature": append("Cargo.toml", "[features]\nfast = []"),
      "an indirect module": append("go.mod", "require example.org/b v1.0.0 // indirect"),
      "a Maven version": edit("pom.xml", ">1<", ">2<"),
      "a Gradle version": edit("build.gradle", "a:1", "a:2"),
      "a gem in a comment": append("Gemfile", "# gem 'pry'"),
    },
  },
);
