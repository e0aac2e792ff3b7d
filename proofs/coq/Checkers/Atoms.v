(** * Computing with a dictionary

    Atom j is held as a list of numbers [raw j] and a positive number [weight j] to divide it by.  Every check below
    and in the other files is one-sided: [true] proves a fact about real vectors, and [false] proves nothing. *)

From Certify Require Export Enclosure Numbers.

Class atoms := { width : nat; count : nat; mark : nat -> bool; raw : nat -> list number; weight : nat -> number }.

(** A sparse combination of the raw atoms, and such a combination divided by a number. *)
Definition signal := list (nat * number).
Record point := { divisor : number; terms : signal }.

(** A threshold is the square root of a fraction. *)
Record threshold := { top : number; bottom : number }.

(** [each indices evidence check] asks for one piece of evidence for each index, in order. *)
Fixpoint each {A B} (indices : list A) (evidence : list B) (check : A -> B -> bool) : bool :=
  match indices, evidence with
  | [], _ => true
  | j :: indices, e :: evidence => if check j e then each indices evidence check else false
  | _ :: _, [] => false
  end.

Lemma each_spec {A B} (check : A -> B -> bool) j indices : forall evidence,
  each indices evidence check = true -> In j indices -> exists e, check j e = true.
Proof.
  induction indices as [|i indices IH]; intros [|e evidence]; try easy. cbn.
  destruct (check i e) eqn:?; [|easy]. intros H [<-|Hj]; eauto.
Qed.

Lemma forallb_spec {A} (check : A -> bool) l x : forallb check l = true -> In x l -> check x = true.
Proof. rewrite forallb_forall. auto. Qed.

Definition all_below n check := forallb check (seq 0 n).

Lemma all_below_spec n check i : all_below n check = true -> (i < n)%nat -> check i = true.
Proof. intros H Hi. apply (forallb_spec _ _ i H), in_seq. lia. Qed.

Section Compute.
  Context {T : tower} {A : atoms}.

  Fixpoint inner n (u v : list number) :=
    match n, u, v with S n, x :: u, y :: v => add (mul x y) (inner n u v) | _, _, _ => zero end.

  (** v + t e, where a list is padded with zeros. *)
  Fixpoint add_multiple (v : list number) t (e : list number) :=
    match e with [] => v | y :: e => add (hd zero v) (mul t y) :: add_multiple (tl v) t e end.

  Definition square_norm u := inner width u u.
  Definition product j u := inner width (raw j) u.
  Definition expand (c : signal) := fold_right (fun term v => add_multiple v (snd term) (raw (fst term))) [] c.

  Definition is_inlier j := (j <? count)%nat && mark j.
  Definition is_outlier j := (j <? count)%nat && negb (mark j).
  Definition inliers := filter is_inlier (seq 0 count).
  Definition outliers := filter is_outlier (seq 0 count).

  Definition uses_only (allowed : nat -> bool) (c : signal) := forallb (fun term => allowed (fst term)) c.
  Definition point_ok p := ltb zero (divisor p) && uses_only is_inlier (terms p).
  Definition threshold_ok t := leb zero (top t) && ltb zero (bottom t).
  Definition orthogonal_to indices u := forallb (fun j => eqb (product j u) zero) indices.

  (** The l1 norm of a signal's coefficients on the atoms is at most its cost. *)
  Definition magnitude x :=
    match sign x with Some Lt => opp x | Some _ => x | None => add one (square x) end.
  Definition cost (c : signal) :=
    fold_right (fun term s => add (mul (magnitude (snd term)) (weight (fst term))) s) zero c.

  (** Each inlier is a combination of the atoms [basis]. *)
  Definition spans_ok basis (evidence : list point) := each inliers evidence (fun j p =>
    ltb zero (divisor p) && uses_only (fun b => existsb (Nat.eqb b) basis) (terms p) &&
    eqb (square_norm (add_multiple (expand (terms p)) (opp (divisor p)) (raw j))) zero).

  Context {Tm : meaning T}.

  Definition entries (u : list number) : vector := fun i => value (nth i u zero).
  Definition place p := scale (/ value (divisor p)) (entries (expand (terms p))).
  Definition level t := sqrt (value (top t) / value (bottom t)).

  Lemma entries_nil i : entries [] i = 0.
  Proof. now destruct i. Qed.

  Lemma value_inner n : forall u v, value (inner n u v) = dot n (entries u) (entries v).
  Proof.
    induction n as [|n IH]; intros u v; [easy|]. destruct u as [|x u]; [|destruct v as [|y v]]; cbn [inner].
    - rewrite dot_comm, dot_zero; [easy|]. intros i _. apply entries_nil.
    - rewrite dot_zero; [easy|]. intros i _. apply entries_nil.
    - unfold dot. now rewrite sum_first, value_add, value_mul, IH.
  Qed.

  Lemma entries_add_multiple t e :
    forall v i, entries (add_multiple v t e) i = step (entries v) (value t) (entries e) i.
  Proof.
    unfold step. induction e as [|y e IH]; intros v i; cbn [add_multiple]; [rewrite entries_nil; ring|].
    destruct i as [|i].
    - unfold entries. cbn [nth]. rewrite value_add, value_mul. now destruct v.
    - change (entries (add_multiple (tl v) t e) i = entries v (S i) + value t * entries e i).
      rewrite IH. destruct v; [now rewrite !entries_nil|easy].
  Qed.

  Lemma dot_add_multiple n u v t e :
    dot n u (entries (add_multiple v t e)) = dot n u (entries v) + value t * dot n u (entries e).
  Proof. rewrite <- dot_step_r. apply dot_equal. intros i _. apply entries_add_multiple. Qed.

  Lemma magnitude_spec x : Rabs (value x) <= value (magnitude x).
  Proof.
    unfold magnitude. generalize (sign_spec x). destruct (sign x) as [[]|]; cbn [has_sign]; autorewrite with value;
      split_Rabs; nra.
  Qed.

  Lemma level_spec t : threshold_ok t = true ->
    0 <= level t /\ 0 < value (bottom t) /\ value (top t) = level t * level t * value (bottom t).
  Proof.
    intros [Htop%leb_spec Hbottom%ltb_spec]%andb_prop.
    rewrite value_zero in *. split; [apply sqrt_pos|split; [easy|]].
    unfold level. rewrite sqrt_sqrt; [field|apply le_div_iff]; lra.
  Qed.

  (** ** What the data must have to do with the real dictionary *)

  Class presents (Pi : dictionary) : Prop := {
    width_eq : width = dimension Pi;
    count_eq : count = size Pi;
    mark_eq : forall j, mark j = marked Pi j;
    weight_pos : forall j, (j < size Pi)%nat -> 0 < value (weight j);
    raw_eq : forall j, (j < size Pi)%nat ->
      equal (dimension Pi) (entries (raw j)) (scale (value (weight j)) (atom Pi j)) }.

  Context {Pi : dictionary} {presented : presents Pi}.
  Local Notation D := (dimension Pi).
  Local Notation N := (size Pi).
  Local Notation "<< u , v >>" := (dot D u v).

  Lemma is_inlier_iff j : is_inlier j = true <-> inlier Pi j.
  Proof. unfold is_inlier. now rewrite andb_true_iff, Nat.ltb_lt, count_eq, mark_eq. Qed.

  Lemma is_outlier_iff j : is_outlier j = true <-> outlier Pi j.
  Proof. unfold is_outlier. now rewrite andb_true_iff, Nat.ltb_lt, negb_true_iff, count_eq, mark_eq. Qed.

  Lemma in_inliers j : inlier Pi j -> In j inliers.
  Proof. intros Hj. apply filter_In. rewrite is_inlier_iff, in_seq, count_eq. split; [destruct Hj; lia|easy]. Qed.

  Lemma in_outliers j : outlier Pi j -> In j outliers.
  Proof. intros Hj. apply filter_In. rewrite is_outlier_iff, in_seq, count_eq. split; [destruct Hj; lia|easy]. Qed.

  Lemma value_square_norm u : value (square_norm u) = norm D (entries u) * norm D (entries u).
  Proof. unfold square_norm. now rewrite value_inner, width_eq, norm_square. Qed.

  Lemma dot_raw j v : (j < N)%nat -> <<v, entries (raw j)>> = value (weight j) * <<v, atom Pi j>>.
  Proof. intros Hj. now rewrite (dot_equal _ _ _ _ (raw_eq j Hj)), dot_scale_r. Qed.

  Lemma value_product j u : (j < N)%nat -> value (product j u) = value (weight j) * <<atom Pi j, entries u>>.
  Proof. intros Hj. unfold product. now rewrite value_inner, width_eq, dot_comm, dot_raw, dot_comm. Qed.

  Lemma abs_product j u : (j < N)%nat ->
    Rabs (value (product j u)) = value (weight j) * correlation Pi (entries u) j.
  Proof. intros Hj. rewrite value_product, Rabs_mult, Rabs_pos_eq; auto using Rlt_le, weight_pos. Qed.

  Lemma square_product j u : (j < N)%nat -> value (square (product j u)) =
    (value (weight j) * correlation Pi (entries u) j) * (value (weight j) * correlation Pi (entries u) j).
  Proof. intros Hj. now rewrite value_square, <- Rabs_square, abs_product. Qed.

  Lemma orthogonal_to_spec indices u j :
    orthogonal_to indices u = true -> In j indices -> (j < N)%nat -> <<atom Pi j, entries u>> = 0.
  Proof.
    intros H Hin Hj. apply (forallb_spec _ _ j H), eqb_spec in Hin.
    rewrite value_product, value_zero in Hin by easy.
    pose proof (weight_pos j Hj). nra.
  Qed.

  (** ** Signals *)

  Lemma signal_spec allowed c : (forall j, allowed j = true -> (j < N)%nat) -> uses_only allowed c = true ->
    exists x, (forall j, allowed j = false -> x j = 0) /\
      represents Pi x (entries (expand c)) /\ l1 Pi x <= value (cost c).
  Proof.
    intros Hallowed. induction c as [|[j t] c IH]; cbn [uses_only forallb expand cost fold_right fst snd].
    2: fold (expand c) (cost c).
    - intros _. exists (fun _ => 0). split; [easy|split].
      + intros i _. rewrite entries_nil. symmetry. apply sum_zero. intros. ring.
      + right. apply sum_zero. intros. apply Rabs_R0.
    - intros [Hj (x & Hsupport & Hrep & Hcost)%IH]%andb_prop. pose proof (Hallowed j Hj) as Hrange.
      exists (fun l => x l + delta j l * (value t * value (weight j))). split; [|split].
      + intros l Hl. rewrite Hsupport by easy. unfold delta. destruct (Nat.eqb_spec l j); [congruence|ring].
      + intros i Hi. rewrite entries_add_multiple. unfold step. rewrite (Hrep i Hi), (raw_eq j Hrange i Hi).
        unfold scale, combination. rewrite <- (sum_delta N j (fun l => atom Pi l i)) by easy. termwise.
      + eapply Rle_trans; [apply l1_triangle|].
        rewrite value_add, value_mul, Rplus_comm. apply Rplus_le_compat; [|easy].
        pose proof (weight_pos j Hrange). unfold l1, delta. rewrite (sum_single _ _ j Hrange).
        * rewrite Nat.eqb_refl, Rmult_1_l, Rabs_mult, (Rabs_pos_eq (value (weight j))) by lra.
          apply Rmult_le_compat_r; [lra|apply magnitude_spec].
        * intros l _ ->%Nat.eqb_neq. rewrite Rmult_0_l. apply Rabs_R0.
  Qed.

  Lemma inlier_signal c : uses_only is_inlier c = true ->
    exists x, subspace_sparse Pi x /\ represents Pi x (entries (expand c)) /\ l1 Pi x <= value (cost c).
  Proof.
    intros (x & Hx & ?)%signal_spec; [|now intros j []%is_inlier_iff]. exists x. split; [|easy].
    intros k [_ Hk]. apply Hx. unfold is_inlier. now rewrite mark_eq, Hk, andb_false_r.
  Qed.

  Lemma outlier_signal c : uses_only is_outlier c = true ->
    exists z, only_outliers Pi z /\ represents Pi z (entries (expand c)) /\ l1 Pi z <= value (cost c).
  Proof.
    intros (x & Hx & ?)%signal_spec; [|now intros j []%is_outlier_iff]. exists x. split; [|easy].
    intros k [_ Hk]. apply Hx. unfold is_outlier. now rewrite mark_eq, Hk, andb_false_r.
  Qed.

  Lemma signal_in_span c : uses_only is_inlier c = true -> in_span Pi (entries (expand c)).
  Proof. intros (x & ? & ? & _)%inlier_signal. now exists x. Qed.

  Lemma point_spec p : point_ok p = true -> 0 < value (divisor p) /\ in_span Pi (place p).
  Proof. intros [?%ltb_spec ?%signal_in_span]%andb_prop. split; [easy|now apply span_scale]. Qed.

  Lemma norm_divided d v : 0 < d -> norm D (scale (/ d) v) = norm D v / d.
  Proof. intros. rewrite norm_scale, Rabs_inv, Rabs_pos_eq by lra. apply Rmult_comm. Qed.

  Lemma correlation_divided d v j : 0 < d -> correlation Pi (scale (/ d) v) j = correlation Pi v j / d.
  Proof. intros. rewrite correlation_scale, Rabs_inv, Rabs_pos_eq by lra. apply Rmult_comm. Qed.

  (** ** Spanning sets *)

  Definition basis_vectors basis b := entries (raw (nth b basis O)).
  Definition spans basis := forall v, in_span Pi v -> spanned D (length basis) (basis_vectors basis) v.

  Lemma spanned_signal basis c : uses_only (fun b => existsb (Nat.eqb b) basis) c = true ->
    spanned D (length basis) (basis_vectors basis) (entries (expand c)).
  Proof.
    induction c as [|[j t] c IH]; cbn [uses_only forallb expand fold_right fst snd].
    2: fold (expand c).
    - exists (fun _ => 0). intros i _. rewrite entries_nil. symmetry. apply sum_zero. intros. ring.
    - intros [(k & Hk & <-%Nat.eqb_eq)%existsb_exists [y Hy]%IH]%andb_prop.
      apply (In_nth _ _ O) in Hk as (b & Hb & <-).
      exists (step y (value t) (delta b)). intros i Hi.
      rewrite entries_add_multiple. unfold step. rewrite (Hy i Hi).
      fold (basis_vectors basis b). rewrite <- (sum_delta _ b (fun l => basis_vectors basis l i) Hb).
      unfold combination. termwise.
  Qed.

  Theorem spans_sound basis evidence : spans_ok basis evidence = true -> spans basis.
  Proof.
    intros H v (x & Hx & Hv).
    destruct (choice_below v (fun j y => inlier Pi j ->
      equal D (atom Pi j) (combination (length basis) (basis_vectors basis) y)) N) as [Y HY].
    { intros j [Hj|Hj]%(inlier_or_outlier Pi); [|exists v; now intros []%not_both].
      destruct (each_spec _ j _ _ H (in_inliers j Hj))
        as (p & (Hd%ltb_spec & [y Hy]%spanned_signal & E%eqb_spec)%and3).
      rewrite value_square_norm, norm_square, value_zero in *. pose proof (weight_pos j (proj1 Hj)).
      exists (scale (/ (value (divisor p) * value (weight j))) y). intros _ i Hi.
      pose proof (dot_definite _ _ (Req_le _ _ E) i Hi) as Ei.
      rewrite entries_add_multiple in Ei. unfold step in Ei.
      rewrite (Hy i Hi), (raw_eq j (proj1 Hj) i Hi), value_opp in Ei. unfold scale in *.
      apply Rmult_eq_reg_l with (value (divisor p) * value (weight j)); [|nra].
      transitivity (combination (length basis) (basis_vectors basis) y i); [lra|].
      unfold combination. termwise. field. lra. }
    exists (combination N Y x). intros i Hi. rewrite Hv, combination_assoc by easy. apply sum_ext. intros j Hj.
    destruct (inlier_or_outlier Pi j Hj); [now rewrite HY|rewrite Hx by easy; ring].
  Qed.

  Lemma orthogonal_to_span basis u v : spans basis ->
    (forall b, In b basis -> <<u, entries (raw b)>> = 0) -> in_span Pi v -> <<u, v>> = 0.
  Proof.
    intros Hspans H [y Hy]%Hspans. rewrite (dot_equal _ _ _ _ Hy), dot_combination. apply sum_zero. intros b Hb.
    unfold basis_vectors. rewrite H by now apply nth_In. ring.
  Qed.
End Compute.

Arguments spans {T A Tm} Pi basis.
