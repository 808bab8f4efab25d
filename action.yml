name: Inquest
description: Reads the logs on a new issue, and says which known crash it is and where it was fixed.
branding: { icon: search, color: purple }

inputs:
  store:
    description: s3://bucket/prefix, to keep the database there and not in a git ref of the repository.
    default: ""
  minutes:
    description: After this long a run starts no further job, and leaves the rest to the next run.
    default: "5"

# The runner installs nothing for a JavaScript action, and this repository holds no bundle. So it builds itself.
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 24
        package-manager-cache: false
    # The locked packages, with only the bundler among those for development. No token is set, and no install script runs.
    - name: Install Inquest
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        esbuild=$(node -p 'require("./package-lock.json").packages["node_modules/esbuild"].version')
        npm install --omit=dev --save-prod --no-save --ignore-scripts --no-audit --no-fund "esbuild@$esbuild"
        node scripts/build.mjs
    - name: Run Inquest
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        STORE: ${{ inputs.store }}
        MINUTES: ${{ inputs.minutes }}
      run: node "$GITHUB_ACTION_PATH/dist/inquest.js" action --store "$STORE" --minutes "$MINUTES"
