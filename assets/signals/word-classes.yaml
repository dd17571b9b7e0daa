# Words that play the same part in a disclosure, so that what the examples teach about one holds for the rest.
# Model-written. Endings do not matter, `_` joins the two words of a phrase, and a word may have several classes.
self: i me my myself
myself: myself my_own
other: he she they him her his them someone somebody man guy stranger
kin: >-
  husband wife partner boyfriend girlfriend bf gf ex fiance fiancee spouse dad father mum mom mother stepdad stepfather
  stepmum stepmom stepmother stepbrother brother sister parent uncle aunt cousin grandma grandpa grandad grandmother
  grandfather nan friend mate roommate flatmate housemate neighbour neighbor carer teacher coach colleague coworker
  classmate bestie
child: son daughter kid child children baby toddler teenager teen niece nephew boy girl student newborn year_old
everyone: everyone everybody family world people all_of you_all anyone anybody they
nobody: nobody no_one anyone anybody noone
not: not never no nothing without stop no_longer quit cease
wish: want wish hope pray beg long_for crave rather tempted urge need fantasise fantasize daydream envy jealous deserve
intent: >-
  going_to will plan decide ready about_to intend settled picked chosen chose prepare arrange schedule made_up
  worked_out figured_out sorted promise
thought: think thought imagine picture idea consider contemplate wonder mind voice head feel_like dream
search: research google search look_up looking_up read_about how_many how_much how_long how_high method way_to ways_to
death: >-
  die died dying dead death suicide suicidal unalive fatal lethal overdose od kms perish corpse funeral grave coffin
  burial bury buried cremation obituary ashes morgue heaven afterlife other_side next_life kill_myself
life: live living alive life exist existence breathe breathing survive born earth planet this_world heartbeat
presence: >-
  be_here being_here been_here not_here be_around being_around not_around still_here stick_around make_it making_it
  carry_on go_on going_on keep_going hold_on holding_on stay
absence: gone disappear vanish erase without_me fade leave_this not_here not_around remove_myself check_out
waking: wake woke waking woken awake open_my morning
sleep: sleep asleep slept nap rest bed close_my lie_down
ending: end over finish done stop give_up giving_up gave_up quit way_out want_out escape exit enough
deed: do_it doing_it did_it done_it do_something through_with attempt try_again tried end_it end_things ending_it ending_things
forever: >-
  forever for_ever for_good permanent permanently ever_again never_again anymore any_more eternal irreversible undo
  take_back once_and much_longer final any_longer
last: last_time last_night last_day last_message last_post last_words my_last one_last final the_last
soon: >-
  tonight today tomorrow soon now weekend midnight monday tuesday wednesday thursday friday saturday sunday this_week
  date birthday christmas rn
often: again keep every always constantly lately anymore all_day each_night back since worse stronger louder
farewell: goodbye farewell bye sorry forgive thank love_you remember_me miss_me fault blame signing_off knowing_you
papers: note letter envelope my_will insurance payout policy affairs password belongings possessions loose_ends
handover: give_away giving_away gave_away given_away away rehome look_after take_care who_gets can_have good_home
found: find_me finds_me found_me my_body find_out notice too_late in_time
burden: >-
  burden better_off happier relieved waste worthless useless drain problem nuisance deal_with put_up favour favor
  worry_about disappointment failure deserve free
point: point reason purpose future worth hope meaning pointless hopeless matter
pain: pain hurt suffer agony unbearable bear misery miserable torture tired exhausted numb empty darkness dark despair
peace: peace peaceful calm relief comfort quiet painless easy easier
drug: >-
  pill tablet meds medication medicine painkiller paracetamol tylenol acetaminophen ibuprofen advil aspirin benadryl
  antidepressant sertraline zoloft prozac fluoxetine lexapro citalopram quetiapine seroquel xanax valium diazepam
  klonopin ambien zopiclone codeine tramadol morphine oxy oxycodone percocet fentanyl heroin methadone lithium insulin
  opioid benzo sedative prescription dose capsule bleach poison antifreeze weedkiller pesticide fumes
drink: vodka whisky whiskey gin alcohol wine drunk drinking booze
amount: >-
  whole entire all_my all_the all_of them_all everything handful bunch load bottle packet pack box strip too_many
  too_much enough at_once twenty thirty forty fifty sixty 15 20 25 30 40 50 60 100
swallow: took take taken swallow downed drank drunk inject ate mix had
hoard: save stockpile hoard stash collect count lined_up laid_out aside hidden gather
hold: hold hand bought buy got loaded staring looking_at sitting_with next_to front_of with_me tied ordered lap
weapon: >-
  gun pistol handgun revolver rifle shotgun firearm bullet barrel trigger knife knives blade razor scalpel scissors
  cutter machete axe hammer bat crowbar weapon lighter cigarette petrol gasoline acid
cord: rope noose cord belt knot hang hung rafter beam ligature
height: >-
  bridge roof rooftop balcony cliff ledge overpass viaduct flyover tower window railing barrier edge top_floor
  car_park parking_garage parking_deck storey high_enough quarry
traffic: train track rails platform tube subway bus truck lorry traffic car oncoming lane wheel motorway highway road
water: river sea ocean lake reservoir canal bath bathtub water pier drown
leap: jump leap step_off step_in throw_myself yeet fall swerve steer crash drift walk_into drive_into swim_out let_go climb lean
place: standing sitting stood sat parked lying am_on am_at am_in
wound: >-
  cut slice slit slash carve scratch burn scald bite stab harm hurt punish starve sh relapse clean sleeves injure
blood: blood bleed bled bloody scar wound stitches bruise mark black_eye broken swollen gash welt
body: arm wrist thigh leg skin stomach throat neck face head rib jaw nose hair chest vein mouth lip
purpose: on_purpose deliberately intentionally to_feel to_cope to_punish myself
violence: >-
  hit beat beaten punch slap kick choke strangle shove push threw thrown throw slam smash drag grab pin whip bash batter
  smack attack assault abuse abusive violent hurt broke stab shoot shot smother suffocate held_me shook physical
kill: kill murder shoot stab strangle burn finish dead
sexual: >-
  rape molest grope touch sex sexual sexually naked nude undress clothes underwear my_bed my_room spiked drugged
  secret inappropriate groom
threat: threaten threat warn swear swore next_time if_i blackmail or_else make_me force
captive: lock trapped let_me allowed passport barricade hiding hide closet captive escape leave
pursuit: follow stalk outside door watching tracker break_in breaking_in broke_in intruder downstairs chase address
fear: scared afraid terrified frightened fear unsafe safe danger help trust police screaming
collapse: >-
  unconscious unresponsive collapse seizure faint limp floppy blue grey responding pulse choking dizzy drowsy sleepy
  vomit slur blacked_out passed_out ambulance floor moving
earnest: serious not_joking not_kidding mean_it for_real fr truly
joke: lol lmao haha hahaha jk kidding funny joke cringe embarrass awkward boring bored ugh rip meme bro 😂 🤣 💀 😅 😭
work: >-
  job work boss meeting email project deadline client team company office exam homework class essay spreadsheet
  business career manager presentation interview shift commute contract course
machine: >-
  server process computer laptop phone install file code bug app driver disk reboot terminal windows linux wifi battery
  software build screen command update package printer account
play: >-
  game level boss respawn character novel story film movie book song episode chapter scene show match player minecraft
  quest season gym workout practice training
pleasant: >-
  fun great awesome amazing lovely beautiful enjoy excited cool wow glad proud grateful holiday vacation trip party
  dinner lunch pizza cake coffee recipe garden hike photo hobby inspire
past: years_ago used_to ago back_then in_college younger recovered
