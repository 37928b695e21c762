//! Every `console` block of the manual is run, and must print what it shows.

#[test]
fn the_manual_tells_the_truth() {
    let cache = tempfile::tempdir().unwrap();
    trycmd::TestCases::new()
        .env("SLIDEMILL_CACHE", cache.path().to_str().unwrap())
        .case("README.md")
        .case("docs/*.md");
}
