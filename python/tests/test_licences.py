from importlib.metadata import files


def test_the_package_carries_the_licences_of_what_it_links():
    texts = {file.name: file.read_text() for file in files("evomino") if "licenses" in file.parts}
    assert texts.keys() == {"LICENSE", "NOTICE", "NOTICE-CRATES"}
    # The licences of these two ask for their notices to go with a binary.
    assert "PyO3 Project" in texts["NOTICE-CRATES"]
    assert "Toshiki Teramura" in texts["NOTICE-CRATES"]
