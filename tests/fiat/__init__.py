"""What the tests of `limbsmith fiat` share. Nothing here asks Limbsmith what the right answer is."""
