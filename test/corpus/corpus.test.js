import { testCorpus } from "./corpus.js";

testCorpus();
