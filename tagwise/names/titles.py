"""The words around a name that say what or who it is, in the languages that we tag."""

from tagwise.corpus.word_forms import word_key


def _keys(words: str) -> frozenset[str]:
    return frozenset(map(word_key, words.split()))


_MEN = _keys("""
    mr mister master sir lord king prince duke earl count baron marquis viscount emperor father
    brother uncle son chief rev revd reverend bishop archbishop pope cardinal sultan
    heer hr dhr mijnheer meneer mnr jhr jonkheer koning keizer prins hertog graaf ds oom broer
    herr herrn herre hrn könig kaiser prinz fürst fürsten herzog graf grafen freiherr freiherrn
    frhr ritter großfürst kronprinz bruder onkel vater kung konge kong greve hertig friherre herra
    m monsieur mons mgr sieur roi empereur duc comte cte vicomte chevalier abbé père frère oncle
    don dom señor sr senyor senhor rey rei conde duque marqués príncipe padre fray signor signore
    sig re conte duca marchese principe fra domnul dl dominus domino dominum rex comes dux
    pan pana panem panu król książę hrabia gospod gospodin ponas kungs úr gróf báró bey efendi paşa
    господин господина гн пан царь князь граф барон император король
    κύριος κος βασιλιάς պարոն السيد سيد الملك الأمير الشيخ آقای آقا جناب מר אדון המלך श्री राजा
    นาย ông 先生 君""")
_WIVES = _keys("""
    mrs mistress lady dame queen princess duchess countess baroness marchioness viscountess empress
    mother sister aunt widow daughter madam
    mevrouw mevr mw mev vrouwe weduwe wed koningin keizerin prinses hertogin gravin barones zuster
    frau fr wittwe witwe königin kaiserin prinzessin fürstin herzogin gräfin baronin freifrau
    großfürstin kronprinzessin schwester tante mutter fru drottning dronning prinsessa prinsesse
    grevinna grevinde grevinne rouva
    madame mme mad mde mdme veuve reine impératrice princesse duchesse comtesse ctesse marquise
    vicomtesse baronne mère soeur sœur
    doña dona donna señora sra senyora senhora reina rainha condesa condessa duquesa marquesa
    baronesa princesa madre sor signora sigra regina contessa duchessa marchesa principessa
    baronessa doamna dna domina comitissa
    pani panią królowa księżna hrabina gospa gospođa ponia kundze asszony grófnő báróné hanım bayan
    госпожа госпожи гжа пані царица княгиня графиня баронесса императрица королева
    κυρία κα βασίλισσα տիկին السيدة سيدة الملكة الأميرة خانم بانو محترمہ גברת המלכה श्रीमती रानी
    นาง bà 夫人 太太 女士 부인 여사""")
_UNMARRIED = _keys("""
    miss misses mej mejuffrouw juffrouw jkvr jonkvrouw freule fräulein frl freiin fröken frøken frk
    neiti mademoiselle mlle melle señorita srta senyoreta senhorita signorina domnișoara panna
    gospodična gospođica panelė jaunkundze kisasszony княжна панна госпожица δεσποινίς օրիորդ
    الآنسة دوشیزه कुमारी นางสาว cô 小姐 嬢""")
SEXES = {
    **dict.fromkeys(_MEN, "man"),
    **dict.fromkeys(_WIVES, "wife"),
    **dict.fromkeys(_UNMARRIED, "miss"),
    "ms": "woman",
}
"""Two people with titles of different kinds are never one. A 'woman' may be a wife or a miss."""

RANKS = _keys("""
    dr doctor doktor docteur dott prof professor professeur general gen colonel col major maj
    captain capt capn cap lieutenant lieut lt admiral commodore commander governor gov consul
    president senator judge hon honorable honourable right secretary minister esq esqr esquire
    bart mp ir drs oberst obrist hauptmann lieutnant leutnant geheimrat geheimrath hofrat hofrath
    staatsrat staatsrath excellenz exzellenz capitaine ministre доктор генерал профессор
    majesty majestät majesté highness hoheit altesse excellency his her seine seiner ihre sa votre
    the my our dear old poor late good mein meine lieber liebe theurer mon ma cher chère
    氏 さん 様 씨 님""")
"""Titles that anyone may have, and other words that are no part of a person's name."""
AFTER_THE_NAME = _keys("""
    esq esqr esquire bart mp úr asszony kisasszony gróf grófnő bey efendi paşa hanım kungs kundze
    jaunkundze 先生 君 夫人 太太 女士 小姐 嬢 氏 さん 様 씨 님 부인 여사""")
"""The titles that follow a name. Any other last word is a surname, as in Mr King."""
PARTICLES = _keys("van von vom zu de der den ter ten te het du des la le di da del dos af of")
GENERATIONS = {
    **dict.fromkeys(_keys("jr jun junr junior fils younger jüngere jongere jeune"), "younger"),
    **dict.fromkeys(_keys("sr sen senr senior père elder ältere oudere aîné ancien"), "elder"),
    **dict.fromkeys(_keys("great große grosse grote"), "great"),
}

ARTICLES = _keys("the der die das dem den des de het le la les l el los las il lo du of d")
SAINTS = _keys("st saint sainte ste sankt sanct sint san santa s")
KINDS_OF_PLACE = {
    **dict.fromkeys(_keys("river r rivier fluss flusse fleuve rivière rio fiume река"), "river"),
    **dict.fromkeys(_keys("lake l lac lago озеро"), "lake"),
    **dict.fromkeys(
        _keys("mount mt mountains mountain mts gebirge gebirges mont monts monte гора"), "mountain"
    ),
    **dict.fromkeys(
        _keys("island islands isle eiland insel inseln île îles isla остров"), "island"
    ),
    **dict.fromkeys(_keys("city stadt stad ville ciudad città город"), "city"),
}
